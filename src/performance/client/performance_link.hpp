#pragma once

#include <map>

#include "core/problems.hpp"
#include "core/space.hpp"
#include "earshot/client.hpp"
#include "mixer/mixer.hpp"
#include "net/client/server_link.hpp"
#include "performance/messages.hpp"

namespace earshot {

/// The channel to the server and the state received on it, shared by performing and listening.
class PerformanceLink {
 public:
  PerformanceLink(ServerLink& server, SpaceConverter converter, const Mixer& mixer)
      : space_{converter}, server_{server}, mixer_{mixer} {}

  void say_hello(const MusicianVersion& version);
  /// Sends the hello request, unless it has been sent already.
  void introduce();
  /// Queues a request, which is sent once the server has been heard from.
  void request(const protocol::Request& request) { state_.requests.push_back(request); }
  void post(protocol::NetSoundId net_id, const protocol::Payload& payload, bool is_urgent = false) {
    state_.channel.post(net_id, encode(payload, is_urgent));
  }
  void flush();
  /// Resets the state of the connection, but keeps this client's version.
  void reset();

  void note_packet() { state_.heard = output_time(); }
  /// Moves the songs' timeline towards the playout clock's, at once if no song is playing.
  void follow_clock(Time elapsed, bool has_songs);
  void handle(const protocol::PerformancePolicy& policy) { state_.policy = policy; }
  void handle(const protocol::RegistryUpdate& digest);

  [[nodiscard]] protocol::AckedChannel& channel() { return state_.channel; }
  [[nodiscard]] const std::optional<protocol::PerformancePolicy>& policy() const {
    return state_.policy;
  }
  /// Positions are in metres.
  [[nodiscard]] const std::map<PlayerId, Musician>& musicians() const { return state_.musicians; }
  [[nodiscard]] const std::map<PlayerId, Musician>& answers() const { return state_.answers; }

  [[nodiscard]] const PlayoutClock& clock() const { return server_.clock(); }
  [[nodiscard]] Time output_time() const { return mixer_.output_time(); }
  /// The server's time at the next frame of output, once that is known.
  [[nodiscard]] std::optional<Time> heard_time() const;
  /// As `PlayoutClock::offset`, for songs. Their notes come seconds ahead, so they follow a change
  /// of the clock by a change of tempo that is too small to hear.
  [[nodiscard]] Time song_offset() const { return state_.song_offset; }
  /// As `heard_time`, for songs.
  [[nodiscard]] std::optional<Time> song_time() const;
  /// What the server's clock says at this moment, once that is known.
  [[nodiscard]] std::optional<Time> server_time() const;
  /// The time since anything arrived from the server.
  [[nodiscard]] Time silence() const { return output_time() - state_.heard; }
  [[nodiscard]] Musician for_host(Musician musician) const {
    return protocol::for_host(std::move(musician), space_, server_.host_clock().ahead());
  }

 private:
  struct State {
    protocol::AckedChannel channel{protocol::PacketFormat<protocol::PerformancePacket>::kind};
    std::vector<protocol::Request> requests;
    std::optional<protocol::PerformancePolicy> policy;
    std::map<PlayerId, Musician> musicians, answers;
    Time heard{0}, song_offset{0};
  };

  SpaceConverter space_;
  ServerLink& server_;
  const Mixer& mixer_;
  std::optional<MusicianVersion> version_;
  State state_;
  WireWriter wire_;
};

}  // namespace earshot

#pragma once

#include <map>

#include "client/playout_clock.hpp"
#include "client/problems.hpp"
#include "client/server_time.hpp"
#include "core/space.hpp"
#include "earshot/client.hpp"
#include "mixer/mixer.hpp"
#include "protocol/packets.hpp"

namespace earshot {

/// What a client's performing and listening share: the way to the server, and what it has said.
class PerformanceLink {
 public:
  struct Clocks {
    const PlayoutClock& playout;
    const ServerTime& server;
    const HostClock& host;
  };

  PerformanceLink(const ClientOptions& options, SpaceConverter converter, const Mixer& mixer,
                  Clocks clocks)
      : space_{converter}, send_{options.send}, mixer_{mixer}, clocks_{clocks} {}

  void say_hello(const MusicianVersion& version);
  /// Says hello, unless that has been done.
  void introduce();
  /// It waits until the server has been heard from.
  void request(const protocol::Request& request) { state_.requests.push_back(request); }
  void post(protocol::Ticket ticket, const protocol::Piece& piece, bool is_pressing = false) {
    state_.channel.post(ticket, protocol::Packed{piece, is_pressing});
  }
  void flush();
  /// Forgets the server, but not this client's version.
  void reset();

  void note_packet() { state_.heard = output_time(); }
  /// Moves the songs' timeline towards the playout clock's, at once if no song is playing.
  void follow_clock(Time elapsed, bool has_songs);
  void take(const protocol::Terms& terms) { state_.terms = terms; }
  void take(const protocol::Digest& digest);

  [[nodiscard]] protocol::ParcelChannel& channel() { return state_.channel; }
  [[nodiscard]] const std::optional<protocol::Terms>& terms() const { return state_.terms; }
  /// Places are in metres.
  [[nodiscard]] const std::map<PlayerId, Musician>& musicians() const { return state_.musicians; }
  [[nodiscard]] const std::map<PlayerId, Musician>& answers() const { return state_.answers; }

  [[nodiscard]] const PlayoutClock& clock() const { return clocks_.playout; }
  [[nodiscard]] Time output_time() const { return to_time(mixer_.output_frame(), mixer_.rate()); }
  /// The server's time at the next frame of output, once that is known.
  [[nodiscard]] std::optional<Time> heard_time() const;
  /// As `PlayoutClock::offset`, for songs. Their notes come seconds ahead, so they follow a change
  /// of the clock by a change of tempo that is too small to hear.
  [[nodiscard]] Time song_offset() const { return state_.song_offset; }
  /// As `heard_time`, for songs.
  [[nodiscard]] std::optional<Time> song_time() const;
  /// What the server's clock says at this moment, once that is known.
  [[nodiscard]] std::optional<Time> server_time() const;
  /// How long nothing has come from the server.
  [[nodiscard]] Time silence() const { return output_time() - state_.heard; }
  [[nodiscard]] Musician for_host(Musician musician) const {
    return protocol::for_host(std::move(musician), space_, clocks_.host.ahead());
  }

 private:
  struct State {
    protocol::ParcelChannel channel;
    std::vector<protocol::Request> requests;
    std::optional<protocol::Terms> terms;
    std::map<PlayerId, Musician> musicians, answers;
    Time heard{0}, song_offset{0};
  };

  SpaceConverter space_;
  std::function<void(Delivery, Packet)> send_;
  const Mixer& mixer_;
  Clocks clocks_;
  std::optional<MusicianVersion> version_;
  State state_;
  WireWriter wire_;
};

}  // namespace earshot

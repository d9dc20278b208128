#pragma once

#include "performance/client/live_instrument.hpp"
#include "performance/client/performance_player.hpp"
#include "performance/sampler/local_songs.hpp"

namespace earshot {

/// The client's half of the performances: the player's own songs and notes, and other players'.
class PerformanceClient {
 public:
  PerformanceClient(const ClientOptions& options, SpaceConverter space, Mixer& mixer,
                    ServerLink& server, Problems& problems,
                    PerformancePlayer::FindEntity find_entity)
      : sampler{mixer, options, problems},
        songs{sampler, options.loading},
        link{server, space, mixer},
        streamer{link, problems},
        live{sampler, streamer},
        player{sampler, link, std::move(find_entity), options, space},
        on_note_{options.on_note} {}

  [[nodiscard]] Result<void> handle(const protocol::PerformancePacket& packet);
  void handle(const protocol::Notice& notice);
  void update(const Listeners& listeners);
  /// Runs the host's callback, which may call the client.
  void tell_notes();
  void disconnect();

  Sampler sampler;
  LocalSongs songs;
  PerformanceLink link;
  SongStreamer streamer;
  LiveInstrument live;
  PerformancePlayer player;

 private:
  std::function<void(const NoteEvent&)> on_note_;
};

}  // namespace earshot

#pragma once

#include <functional>
#include <map>
#include <random>

#include "protocol/music_state.hpp"
#include "server/call_guard.hpp"

namespace earshot {

/// What each player's music is doing, whether or not they are connected.
class Soundtracks {
 public:
  /// As of one moment, with nothing running.
  struct Snapshot {
    protocol::SessionId last_session = 0;
    protocol::MusicState newcomers;
    std::vector<std::pair<PlayerId, protocol::MusicState>> players;
  };
  using Send = std::function<void(PlayerId, const protocol::MusicCommand&)>;

  Soundtracks(const SoundtrackRules& rules, CallGuard& guard)
      : guard_{guard}, rules_{rules}, random_{rules.seed} {}

  [[nodiscard]] const SoundtrackRules& rules() const { return rules_; }
  [[nodiscard]] Result<protocol::MusicSession> make_session(protocol::MusicSession::Kind kind,
                                                            const Playlist& tracks,
                                                            const MusicOptions& options);
  void order(protocol::MusicCommand command, const Audience& to);
  /// Carries out what was ordered.
  void update(Time now, const Send& send);

  void connect(PlayerId player);
  /// `delay` is how far behind the player was.
  void disconnect(PlayerId player, Time delay);
  void forget(PlayerId player);
  /// One that is stale, or that could not be true, is ignored.
  void take(PlayerId player, const protocol::MusicAck& ack);

  [[nodiscard]] protocol::MusicState state_of(PlayerId player) const;
  [[nodiscard]] Snapshot snapshot() const;
  /// Connected players are sent their new state at the next update.
  void restore(Snapshot snapshot);

 private:
  /// A background that the client may begin before it hears of the command that replaced it.
  struct Replaced {
    std::uint32_t by = 0;
    protocol::MusicSession background;
  };
  struct Kept {
    protocol::MusicState state;
    Time as_of{0};
    bool connected = false, needs_state = false, is_to_be_forgotten = false;
    bool paused = false;              // As the client last reported.
    std::uint32_t commands = 0;       // Sent on this connection.
    std::uint32_t first_command = 0;  // Acknowledgements from before this one are of another world.

    std::uint32_t music_sought = 0, theme_sought = 0;  // The numbers of the last seeks.
    std::vector<Replaced> replaced{};

    void advance_to(Time time);
    void note_sending(protocol::MusicCommand::Kind order);
    /// Makes a replaced background the music, if it has this id.
    void fall_back_to(protocol::SessionId id);
  };

  [[nodiscard]] Kept& kept_for(PlayerId player);
  void carry_out(const protocol::MusicCommand& command, const Audience& to, const Send& send);

  CallGuard& guard_;
  SoundtrackRules rules_;
  std::mt19937_64 random_;
  protocol::SessionId last_session_ = 0;
  Time now_{0};
  protocol::MusicState newcomers_;  // For players who have never been seen.
  std::map<PlayerId, Kept> kept_;
  std::vector<PlayerId> needing_state_;
  std::vector<std::pair<protocol::MusicCommand, Audience>> orders_;
};

}  // namespace earshot

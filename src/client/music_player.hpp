#pragma once

#include <deque>

#include "client/deck.hpp"

namespace earshot {

/// Plays one soundtrack. It works a little ahead of the mixer, in frames of output, and has the
/// next track scheduled seconds before it is due, so a join needs nothing of the game thread.
class MusicPlayer {
 public:
  MusicPlayer(Mixer& mixer, SoundLibrary& library, Bus bus, Time crossfade)
      : mixer_{mixer}, library_{library}, bus_{bus}, crossfade_{crossfade} {}

  /// The frame up to which an update decides what is heard.
  [[nodiscard]] std::int64_t horizon() const;
  /// Carries the command out at `frame`, or as soon as it can.
  void apply(const protocol::MusicCommand& command, std::int64_t frame);
  /// Suspended, the music and its fades stand still, and commands are kept for later.
  void set_suspended(bool suspended);
  /// Fades out, and forgets everything.
  void clear(Time fade = Time{0});
  void update();

  [[nodiscard]] const protocol::MusicState& state() const { return state_; }
  /// The position that is being heard. Empty if there is no music.
  [[nodiscard]] std::optional<Time> position() const;
  /// For the server. Their times are output times.
  [[nodiscard]] std::vector<protocol::MusicAck> take_acks() { return std::exchange(acks_, {}); }

 private:
  using Acks = std::vector<protocol::MusicAck>;
  /// What follows the present track, if nothing is ordered meanwhile.
  struct Plan {
    protocol::MusicState state;
    std::unique_ptr<Deck> deck{};
    Acks acks{};
    Time crossfade{0};
  };

  [[nodiscard]] bool is_playing() const { return deck_ && deck_->is_launched(); }
  [[nodiscard]] Time time_of(double frame) const {
    return to_time(std::llround(frame), mixer_.rate());
  }
  [[nodiscard]] float volume_of(const protocol::MusicState& state) const {
    return state.theme ? state.theme_volume : state.volume;
  }
  [[nodiscard]] std::int64_t first_unmixed() const { return mixer_.next_frame() - mixer_.shift(); }
  [[nodiscard]] double track_end() const;
  /// When the next track takes over. One is playing.
  [[nodiscard]] double next_change() const;

  void roll_to(std::int64_t frame);
  void take_next_track(double frame);
  void silence(Time fade = Time{0});
  /// No later than it would have ended.
  void end_outgoing(Time fade);
  void drop_plan();
  /// Skips what cannot be played, and returns whether `deck` is ready to launch.
  [[nodiscard]] bool prepare(protocol::MusicState& state, std::unique_ptr<Deck>& deck, Acks& acks);
  void start();
  void plan_ahead();
  void acknowledge(protocol::MusicAck::Kind kind, const protocol::MusicSession& session);
  void acknowledge(Acks acks);

  Mixer& mixer_;
  SoundLibrary& library_;
  Bus bus_;
  Time crossfade_;

  protocol::MusicState state_;
  std::int64_t cursor_ = 0;  // The frame at which the state is so.
  std::unique_ptr<Deck> deck_;
  std::unique_ptr<Deck> outgoing_;  // Of a crossfade that is under way.
  std::int64_t outgoing_end_ = 0;
  std::optional<Plan> plan_;
  bool suspended_ = false;
  bool carries_over_ = false;  // A restored position may have run just past its track's end.
  std::optional<std::int64_t> start_at_;
  std::deque<std::pair<std::int64_t, float>> gains_;  // Changes of volume that are not yet due.

  Acks acks_;
  std::uint32_t commands_ = 0;
  std::int64_t next_report_ = 0;
};

}  // namespace earshot

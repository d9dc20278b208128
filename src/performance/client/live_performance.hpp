#pragma once

#include <deque>
#include <set>

#include "earshot/performer.hpp"
#include "net/client/playout_clock.hpp"
#include "performance/client/performance.hpp"
#include "performance/live_control_tracker.hpp"
#include "performance/live_note_tracker.hpp"

namespace earshot {

using LiveEvent = std::variant<protocol::LiveNote, protocol::LiveControls>;

/// A layer's curves are kept for this long, for notes that wait for their sound.
inline constexpr Time live_curve_memory = std::chrono::seconds{2};

/// Makes a scheduler whose times are the output's.
void open_for_live_notes(std::optional<NoteScheduler>& scheduler, Sampler& sampler,
                         std::optional<PlayerId> performer, int voices,
                         const Emitter& emitter = {});
/// The part that a live note is played with.
[[nodiscard]] Part part_of(const protocol::LiveNote& note,
                           std::shared_ptr<const Controls> controls);
/// Starts a note that lasts until `NoteScheduler::end_note` is given its serial.
void strike(NoteScheduler& scheduler, const protocol::LiveNote& note, Time start,
            std::shared_ptr<const Controls> controls);

/// The jitter buffer for live notes: the least delay after their timestamps that keeps their
/// rhythm. As in the playout clock, a note's *lead* is its timestamp minus the output time of its
/// arrival, and the note is in time if its lead is at least the *offset*.
class LiveJitterBuffer {
 public:
  /// `guess` is the offset until enough notes have arrived to measure one.
  explicit LiveJitterBuffer(Time guess) : guess_{guess}, offset_{guess} {}

  void note_arrival(Time lead, Time output);
  [[nodiscard]] Time offset() const { return offset_; }

 private:
  Time guess_, offset_;
  std::deque<Time> leads_;
  std::optional<Time> last_arrival_;
};

/// A performance whose notes arrive as they are played.
class LivePerformance : public ClientPerformance {
 public:
  LivePerformance(Sampler& sampler, const protocol::PerformanceBegun& begun, Loads loads,
                  const PlayoutClock& clock);

  /// Returns false if too many events are waiting already.
  [[nodiscard]] bool add(const LiveEvent& event);
  /// Measures the notes that have just arrived. Not called after a long frame, which delays notes.
  void time_arrivals();
  /// The offset that this performer's notes need.
  [[nodiscard]] Time needed_offset() const { return lag_.offset(); }
  /// Sets the offset for the next update: `needed_offset`, or that of the performer's band.
  void set_offset(Time offset) { offset_ = offset; }
  void end_held_notes();

 private:
  void open() override;
  void feed() override;
  void begin_note(const protocol::LiveNote& note);
  void move_controls(const protocol::LiveControls& controls);
  /// The output time at which something with this timestamp is played.
  [[nodiscard]] Time due(Time stamp) const;

  LiveJitterBuffer lag_;
  Time offset_{0};
  std::vector<protocol::LiveNote> arrivals_;
  std::vector<protocol::LiveControls> control_arrivals_;
  protocol::LiveNoteTracker notes_seen_;
  protocol::LiveControlTracker controls_seen_;
  std::array<std::shared_ptr<Controls>, LivePlayer::layers> layers_;
  std::set<Instrument> preloaded_;
};

}  // namespace earshot

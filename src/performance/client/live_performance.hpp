#pragma once

#include <deque>
#include <set>

#include "net/client/playout_clock.hpp"
#include "performance/client/performance.hpp"
#include "performance/live_note_tracker.hpp"

namespace earshot {

/// Makes a scheduler whose times are the output's.
void open_for_live_notes(std::optional<NoteScheduler>& scheduler, Sampler& sampler,
                         std::optional<PlayerId> performer, int voices,
                         const Emitter& emitter = {});
/// Starts a note that lasts until `NoteScheduler::end_note` is given its serial.
void strike(NoteScheduler& scheduler, const protocol::LiveNote& note, Time start);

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

  /// Returns false if too many notes are waiting already.
  [[nodiscard]] bool add(const protocol::LiveNote& note);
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

  LiveJitterBuffer lag_;
  Time offset_{0};
  std::vector<protocol::LiveNote> arrivals_;
  protocol::LiveNoteTracker notes_seen_;
  std::set<Instrument> preloaded_;
};

}  // namespace earshot

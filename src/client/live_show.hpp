#pragma once

#include <deque>
#include <set>

#include "client/playout_clock.hpp"
#include "client/show.hpp"
#include "protocol/note_ledger.hpp"

namespace earshot {

/// Makes an ensemble whose times are the output's.
void open_for_live_notes(std::optional<Ensemble>& ensemble, Sampler& sampler,
                         std::optional<PlayerId> performer, int voices);
/// Starts a note that lasts until `Ensemble::end_note` is given its serial.
void strike(Ensemble& ensemble, const protocol::LiveNote& note, Time start);

/// Decides how long after their stamps live notes are heard: as late as keeps their rhythm, and no
/// later. As for the playout clock, a note's *lead* is its stamp less the output time at which it
/// came, and it is in time if that is at least the *offset*.
class LiveLag {
 public:
  /// `guess` stands until there have been enough notes to know better.
  explicit LiveLag(Time guess) : guess_{guess}, offset_{guess} {}

  void note_arrival(Time lead, Time output);
  [[nodiscard]] Time offset() const { return offset_; }

 private:
  Time guess_, offset_;
  std::deque<Time> leads_;
  std::optional<Time> last_arrival_;
};

/// Notes that come as they are played.
class LiveShow : public Show {
 public:
  LiveShow(Sampler& sampler, const protocol::ShowBegun& begun, Loads loads,
           const PlayoutClock& clock);

  /// False if too many are waiting already.
  [[nodiscard]] bool add(const protocol::LiveNote& note);
  /// Learns from the notes that have just come. Not after a long frame, which made them late.
  void time_arrivals();
  /// The offset that this performer's notes need.
  [[nodiscard]] Time needed_offset() const { return lag_.offset(); }
  /// For the next update: that, or a band's.
  void set_offset(Time offset) { offset_ = offset; }
  void end_held_notes();

 private:
  void open() override;
  void feed() override;
  void begin_note(const protocol::LiveNote& note);

  LiveLag lag_;
  Time offset_{0};
  std::vector<protocol::LiveNote> arrivals_;
  protocol::NoteLedger ledger_;
  std::set<Instrument> preloaded_;
};

}  // namespace earshot

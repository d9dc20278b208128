#include "client/live_show.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

/// A note that is no later than this is better heard late than cut or lost.
constexpr Seconds grace = 150ms;
constexpr std::size_t remembered_leads = 128, enough_leads = 32, stragglers = 4,
                      most_arrivals = 2048;
/// For the stamps' rounding, and the slowest note that has yet to come.
constexpr Time spare = 2ms;
/// Waiting for notes that are this much slower than usual would make all the others late.
constexpr Time longest_jitter = 200ms;
/// After a pause this long, nobody can tell that the next note is early.
constexpr Time rhythm_memory = 2s;
constexpr Time gentle_step = 250us;
/// A straggler that is only this much slower than the rest is worth waiting for.
constexpr Time near_miss = 10ms;
/// Whatever its stamp says, a note waits no longer than this.
constexpr Time longest_wait = 3s;
constexpr int preload_reach = 24;

Note endless(const protocol::LiveNote& note, Time start) {
  return {start, Song::max_length, note.key, note.velocity};
}

}  // namespace

void open_for_live_notes(std::optional<Ensemble>& ensemble, Sampler& sampler,
                         std::optional<PlayerId> performer, int voices) {
  ensemble.emplace(sampler, Ensemble::Setup{.source = {.performer = performer, .live = true},
                                            .voices = voices,
                                            .grace = grace});
  ensemble->begin(0);
}

void strike(Ensemble& ensemble, const protocol::LiveNote& note, Time start) {
  ensemble.set_instrument(note.layer, note.instrument);
  ensemble.add(note.layer, endless(note, start), false, note.serial);
}

void LiveLag::note_arrival(Time lead, Time output) {
  const bool after_pause = output > last_arrival_.value_or(output) + rhythm_memory;
  last_arrival_ = output;
  leads_.push_back(lead);
  if (leads_.size() > remembered_leads) leads_.pop_front();

  std::vector<Time> sorted{leads_.begin(), leads_.end()};
  std::ranges::sort(sorted);
  // A few stragglers are accidents: notes whose every early copy was lost.
  const Time typical = sorted[sorted.size() / 2];
  const Time slow = sorted[std::min(stragglers, sorted.size() / 2)];
  const Time slowest = *std::ranges::lower_bound(sorted, slow - near_miss);
  Time wanted = std::max(slowest, typical - longest_jitter) - spare;
  if (sorted.size() < enough_leads) wanted = std::min(wanted, guess_);
  const bool is_far_off = wanted > offset_ + longest_jitter;
  offset_ = after_pause || is_far_off ? wanted : std::min(wanted, offset_ + gentle_step);
}

LiveShow::LiveShow(Sampler& sampler, const protocol::ShowBegun& begun, Loads loads,
                   const PlayoutClock& clock)
    : Show{sampler, begun, std::move(loads)},
      lag_{clock.slowest_lead() - to_time(block_frames, sampler.mixer.rate()) -
           (begun.aligned ? begun.billing.band_upstream : begun.billing.upstream)} {}

bool LiveShow::add(const protocol::LiveNote& note) {
  if (arrivals_.size() == most_arrivals) return false;
  arrivals_.push_back(note);
  return true;
}

void LiveShow::time_arrivals() {
  const Time now = sampler_.next_output_time();
  for (const protocol::LiveNote& note : arrivals_) {
    if (!note.recalled) lag_.note_arrival(note.start + note.length.value_or(Time{0}) - now, now);
  }
}

void LiveShow::open() {
  open_for_live_notes(ensemble_, sampler_, begun().billing.performer, voices());
  for (const auto& [serial, note] : ledger_.held()) begin_note(note);
}

void LiveShow::begin_note(const protocol::LiveNote& note) {
  if (!ensemble_) return;
  Ensemble& ensemble = *ensemble_;
  const Time start = std::min(note.start - offset_, sampler_.next_output_time() + longest_wait);
  ensemble.set_instrument(note.layer, note.instrument);
  if (ensemble.would_load(note.layer, endless(note, start), false) && !may_load()) {
    ++sampler_.stats.too_late;
    return;
  }
  strike(ensemble, note, start);
  // The next note cannot be foreseen, but it is likely to be on the same instrument.
  if (!preloaded_.contains(note.instrument) && may_load(2 * preload_reach)) {
    preloaded_.insert(note.instrument);
    sampler_.library.preload_keys(note.instrument, note.velocity, note.key, preload_reach);
  }
}

void LiveShow::feed() {
  for (const protocol::LiveNote& note : std::exchange(arrivals_, {})) {
    if (ledger_.is_new(note.serial) && ledger_.held().size() < 2 * PerformanceBudget::most_voices) {
      ledger_.hold(note);
      begin_note(note);
    }
    if (!note.length) continue;
    ledger_.close(note.serial);
    if (ensemble_) ensemble_->end_note(note.serial, *note.length);
  }
}

void LiveShow::end_held_notes() {
  while (!ledger_.held().empty()) {
    const std::uint32_t serial = ledger_.held().begin()->first;
    ledger_.close(serial);
    if (ensemble_) ensemble_->end_note(serial, Seconds{0});
  }
}

}  // namespace earshot

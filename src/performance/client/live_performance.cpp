#include "performance/client/live_performance.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

/// A note that is no later than this is better heard late than cut or lost.
constexpr Seconds grace = 150ms;
constexpr std::size_t remembered_leads = 128, enough_leads = 32, stragglers = 4,
                      most_arrivals = 2048;
/// A margin for the timestamps' rounding, and for a note slower than any so far.
constexpr Time spare = 2ms;
/// Waiting for notes that are this much slower than usual would make all the others late.
constexpr Time longest_jitter = 200ms;
/// After a pause this long, a listener cannot tell that the next note is early.
constexpr Time rhythm_memory = 2s;
constexpr Time gentle_step = 250us;
/// A late note that is only this much slower than the rest is worth waiting for.
constexpr Time near_miss = 10ms;
/// Whatever its timestamp says, a note waits no longer than this.
constexpr Time longest_wait = 3s;
constexpr int preload_reach = 24;

Note endless(const protocol::LiveNote& note, Time start) {
  return {start, Song::max_length, note.key, note.velocity, note.glide, note.glide_ms};
}

}  // namespace

void open_for_live_notes(std::optional<NoteScheduler>& scheduler, Sampler& sampler,
                         std::optional<PlayerId> performer, int voices, const Emitter& emitter) {
  scheduler.emplace(sampler, NoteScheduler::Setup{.source = {.performer = performer, .live = true},
                                                  .voices = voices,
                                                  .grace = grace,
                                                  .emitter = emitter});
  scheduler->begin({});
}

Part part_of(const protocol::LiveNote& note, std::shared_ptr<const Controls> controls) {
  return {
      .instrument = note.instrument, .variation = note.variation, .controls = std::move(controls)};
}

void strike(NoteScheduler& scheduler, const protocol::LiveNote& note, Time start,
            std::shared_ptr<const Controls> controls) {
  scheduler.set_part(note.layer, part_of(note, std::move(controls)));
  scheduler.add(note.layer, endless(note, start), /*bent=*/true, note.serial);
}

void LiveJitterBuffer::note_arrival(Time lead, Time output) {
  const bool after_pause = output > last_arrival_.value_or(output) + rhythm_memory;
  last_arrival_ = output;
  leads_.push_back(lead);
  if (leads_.size() > remembered_leads) leads_.pop_front();

  std::vector<Time> sorted{leads_.begin(), leads_.end()};
  std::ranges::sort(sorted);
  // A few slow notes are outliers, whose early copies were all lost.
  const Time typical = sorted[sorted.size() / 2];
  const Time slow = sorted[std::min(stragglers, sorted.size() / 2)];
  const Time slowest = *std::ranges::lower_bound(sorted, slow - near_miss);
  Time wanted = std::max(slowest, typical - longest_jitter) - spare;
  if (sorted.size() < enough_leads) wanted = std::min(wanted, guess_);
  const bool is_far_off = wanted > offset_ + longest_jitter;
  offset_ = after_pause || is_far_off ? wanted : std::min(wanted, offset_ + gentle_step);
}

LivePerformance::LivePerformance(Sampler& sampler, const protocol::PerformanceBegun& begun,
                                 Loads loads, const PlayoutClock& clock)
    : ClientPerformance{sampler, begun, std::move(loads)},
      lag_{clock.slowest_lead() - to_time(block_frames, sampler.mixer.rate()) -
           (begun.aligned ? begun.info.band_upstream : begun.info.upstream)} {
  for (auto& controls : layers_) controls = std::make_shared<Controls>();
}

bool LivePerformance::add(const LiveEvent& event) {
  if (arrivals_.size() + control_arrivals_.size() == most_arrivals) return false;
  if (const auto* note = std::get_if<protocol::LiveNote>(&event)) {
    arrivals_.push_back(*note);
  } else {
    control_arrivals_.push_back(std::get<protocol::LiveControls>(event));
  }
  return true;
}

Time LivePerformance::due(Time stamp) const {
  return std::min(stamp - offset_, sampler_.next_output_time() + longest_wait);
}

void LivePerformance::move_controls(const protocol::LiveControls& controls) {
  const Time forgotten = sampler_.next_output_time() - live_curve_memory;
  const Time at = controls.at ? due(*controls.at) : forgotten;
  for (const auto& [serial, layer, control, level] : controls.changes) {
    Curve& curve = song::curve_to_change(*layers_[layer], control);
    curve.set(at, song::value_of_level(control, level));
    curve.forget_before(forgotten);
  }
  if (scheduler_) scheduler_->reread_controls();
}

void LivePerformance::time_arrivals() {
  const Time now = sampler_.next_output_time();
  for (const protocol::LiveNote& note : arrivals_) {
    if (!note.recalled) lag_.note_arrival(note.start + note.length.value_or(Time{0}) - now, now);
  }
}

void LivePerformance::open() {
  open_for_live_notes(scheduler_, sampler_, begun().info.performer, voices(), emitter());
  for (const auto& [serial, note] : notes_seen_.held()) begin_note(note);
}

void LivePerformance::begin_note(const protocol::LiveNote& note) {
  if (!scheduler_) return;
  NoteScheduler& scheduler = *scheduler_;
  const Time start = due(note.start);
  scheduler.set_part(note.layer, part_of(note, layers_[note.layer]));
  if (scheduler.would_load(note.layer, endless(note, start), /*bent=*/true) && !may_load()) {
    ++sampler_.stats.too_late;
    return;
  }
  strike(scheduler, note, start, layers_[note.layer]);
  // The next note cannot be foreseen, but it is likely to be on the same instrument.
  if (!preloaded_.contains(note.instrument) && may_load(2 * preload_reach)) {
    preloaded_.insert(note.instrument);
    sampler_.library.preload_keys(note.instrument, note.velocity, note.key, preload_reach);
  }
}

void LivePerformance::feed() {
  // Controls may arrive out of order and still in time, so the earlier ones are applied first.
  std::ranges::stable_sort(control_arrivals_, {}, &protocol::LiveControls::at);
  for (protocol::LiveControls& controls : std::exchange(control_arrivals_, {}))
    move_controls(controls_seen_.accept(std::move(controls)));
  for (const protocol::LiveNote& note : std::exchange(arrivals_, {})) {
    if (notes_seen_.is_new(note.serial) &&
        notes_seen_.held().size() < 2 * PerformanceBudget::most_voices) {
      notes_seen_.hold(note);
      begin_note(note);
    }
    if (!note.length) continue;
    notes_seen_.close(note.serial);
    if (scheduler_) scheduler_->end_note(note.serial, *note.length);
  }
}

void LivePerformance::end_held_notes() {
  while (!notes_seen_.held().empty()) {
    const std::uint32_t serial = notes_seen_.held().begin()->first;
    notes_seen_.close(serial);
    if (scheduler_) scheduler_->end_note(serial, Seconds{0});
  }
}

}  // namespace earshot

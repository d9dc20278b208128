#include "client/playout_clock.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr Time period_length = 1s;
constexpr std::size_t remembered_periods = 30;
// Jitter beyond this is not worth waiting for: it would make every sound late to save a few.
constexpr Time longest_jitter = 300ms;
// After a longer frame, packets are late because the game did not read them.
constexpr Time hitch = 100ms;
// An error smaller than this is noise, and leaving it alone keeps playback exact to the sample.
constexpr Time tolerance = 12ms;
// After this much silence, nobody can tell that the next sound is a little early.
constexpr Time rhythm_memory = 3s;
// One part in this many: ten times a poor sound card's drift, and under two cents.
constexpr int slew_divisor = 1000;

}  // namespace

void PlayoutClock::Period::note_slow(Time lead) {
  second_slowest = std::min(second_slowest, std::max(slowest, lead));
  slowest = std::min(slowest, lead);
}

void PlayoutClock::note_packet(Time sent, Time age, Time output) {
  // Of packets that are read together only the newest says how the link is doing.
  batch_lead_ = std::max(batch_lead_.value_or(Time::min()), sent - output);
  batch_age_ = std::max(batch_age_, age);
}

void PlayoutClock::update(Time output, bool idle) {
  const Time elapsed = output - std::exchange(last_update_, output);
  if (batch_lead_) take_batch(output, /*hitched=*/elapsed > hitch);
  if (!idle) silent_from_ = output + rhythm_memory;
  if (periods_.empty()) return;
  steer(offset_ ? *offset_ : offset_.emplace(fastest_ - std::max(buffer_, safety_)), elapsed,
        output >= silent_from_);
}

void PlayoutClock::take_batch(Time output, bool hitched) {
  const Time lead = std::exchange(batch_lead_, std::nullopt).value_or(Time{0});
  const Time age = std::exchange(batch_age_, Time{0});

  // The output stalled, or the link became far faster: nothing that was learnt still holds.
  if (!periods_.empty() && lead > fastest_ + longest_jitter) periods_.clear();
  if (periods_.empty() || output >= periods_.back().begin + period_length) {
    periods_.push_back({output, lead});
    if (periods_.size() > remembered_periods) periods_.erase(periods_.begin());
  }
  periods_.back().fastest = std::max(periods_.back().fastest, lead);
  if (!hitched) periods_.back().note_slow(lead - age);

  // Once the link has stayed far slower, the earlier periods no longer hold.
  constexpr std::ptrdiff_t lasting = 3;
  if (std::ssize(periods_) > lasting &&
      std::all_of(periods_.end() - lasting, periods_.end(), [&](const Period& period) {
        return period.fastest < fastest_ - longest_jitter * 2 / 3;
      })) {
    periods_.erase(periods_.begin(), periods_.end() - lasting);
  }

  Period all{.begin = output, .fastest = Time::min()};
  for (const Period& period : periods_) {
    all.fastest = std::max(all.fastest, period.fastest);
    all.note_slow(period.slowest);
    all.note_slow(period.second_slowest);
  }
  fastest_ = all.fastest;
  // Over the whole memory, a sound card's drift would show as a wait that is not there.
  constexpr std::ptrdiff_t recent = 10;
  lately_fastest_ =
      std::ranges::max(std::span{periods_}.last(std::min(std::ssize(periods_), recent)), {},
                       &Period::fastest)
          .fastest;
  // One straggler is an accident, and two are how the link is.
  slowest_ = std::clamp(all.second_slowest, fastest_ - longest_jitter, fastest_);
}

void PlayoutClock::steer(Time& offset, Time elapsed, bool silent) {
  // The slowest packet so far is seldom the slowest there will be.
  const Time spare = std::min<Time>((fastest_ - slowest_) / 4, 40ms);
  const Time wanted = std::min(fastest_ - buffer_, slowest_ - safety_ - spare);
  const Time error = wanted - offset;

  const bool sounds_would_be_late = offset > slowest_ - safety_;
  if (sounds_would_be_late || error > longest_jitter || (silent && error > tolerance)) {
    offset = wanted;
    slewing_ = false;
    return;
  }
  slewing_ = std::chrono::abs(error) > (slewing_ ? tolerance / 4 : tolerance);
  if (!slewing_) return;
  unslewed_ += elapsed;
  const Time step = unslewed_ / slew_divisor;
  unslewed_ %= slew_divisor;
  offset += std::clamp(error, -step, step);
}

}  // namespace earshot

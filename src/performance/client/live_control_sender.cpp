#include "performance/client/live_control_sender.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;
using protocol::LiveControls;

constexpr Time interval = 25ms;
/// Controls may spend freely only while the budget's burst is this full, which leaves it to notes.
constexpr double plenty = 0.85;
/// Otherwise they get this share of the budget, so that their last levels always arrive.
constexpr double trickle = 0.125;
constexpr std::size_t most_at_once = 16;

}  // namespace

void LiveControlSender::set(int layer, const Controls& controls, Time now) {
  for (const song::Control control : song::controls_in(controls)) {
    const int rest = song::resting_level(control);
    levels_.try_emplace({layer, control}, Level{rest, rest}).first->second.wanted =
        song::nearest_level(control, song::curve_of(controls, control).at(now));
  }
}

LiveControlSender::Changes LiveControlSender::take_due(TokenBucket& bytes,
                                                       const PerformanceBudget& budget, Time now,
                                                       bool before_note) {
  const bool has_plenty = bytes.fullness(now) > plenty;
  if (has_plenty ? now < next_turn_ && !before_note : now < next_trickle_) return {};
  Changes changes;
  for (const auto& [key, level] : levels_) {
    if (level.wanted != level.sent)
      changes.push_back({level.serial, key.first, key.second, level.wanted});
  }
  // The controls that were sent longest ago go first, so that a wheel holds up no other.
  std::ranges::stable_sort(changes, {}, &LiveControls::Change::serial);
  changes.resize(std::min(changes.size(), has_plenty ? most_at_once : 1));
  const double cost = LiveControls::cost_of(changes.size());
  if (changes.empty() || !bytes.try_consume(cost, now)) return {};

  ++serial_;
  for (LiveControls::Change& change : changes) {
    change.serial = serial_;
    levels_[{change.layer, change.control}] = {change.level, change.level, serial_};
  }
  next_turn_ = now + interval;
  const Seconds paid_off{LiveControls::cost_of(1) / (trickle * budget.bytes_per_second)};
  next_trickle_ = now + std::chrono::ceil<Time>(paid_off);
  return changes;
}

}  // namespace earshot

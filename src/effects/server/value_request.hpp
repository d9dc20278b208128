#pragma once

#include <optional>

#include "effects/messages.hpp"

namespace earshot {

[[nodiscard]] inline Time stretched(Time time, double factor) {
  const auto most = static_cast<double>(protocol::longest_duration.count());
  return Time{
      protocol::nearest_whole(std::clamp(static_cast<double>(time.count()) * factor, -most, most))};
}

/// What the host has asked of one value since the last update.
template <class Value>
struct ValueRequest {
  std::optional<Value> to{};
  std::optional<Value> from{};  ///< A value that was set at once, from which a later glide starts.
  Time over{0};

  void set(Value value, Time duration) {
    if (duration == Time{0}) from = value;
    to = value;
    over = duration;
  }

  /// The glide that begins `start` after its reference time, when the value is `present`.
  /// Its length is multiplied by `slowness`.
  [[nodiscard]] protocol::ValueGlide<Value> glide(double present, Time start,
                                                  double slowness = 1) const {
    if (over == Time{0}) return {};
    const Value first = from.value_or(Value{static_cast<float>(present)});
    if (first == to) return {};
    return {first, start, stretched(over, slowness)};
  }
};

}  // namespace earshot

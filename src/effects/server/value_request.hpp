#pragma once

#include <optional>

#include "effects/messages.hpp"

namespace earshot {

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
  [[nodiscard]] protocol::ValueGlide<Value> glide(double present, Time start) const {
    if (over == Time{0}) return {};
    const Value first = from.value_or(Value{static_cast<float>(present)});
    if (first == to) return {};
    return {first, start, over};
  }
};

}  // namespace earshot

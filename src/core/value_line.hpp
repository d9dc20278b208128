#pragma once

#include <algorithm>

#include "earshot/time.hpp"

namespace earshot {

/// A number that moves in a straight line, and is level before and after.
struct ValueLine {
  double from = 0, to = 0;
  Time begin = Time::min(), end = Time::min();
  bool operator==(const ValueLine&) const = default;

  [[nodiscard]] static ValueLine level(double value) { return {value, value}; }

  [[nodiscard]] double at(Time time) const {
    if (time >= end) return to;
    if (time <= begin) return from;
    return from + (to - from) * (Seconds{time - begin} / Seconds{end - begin});
  }

  /// The area under the line from one time to another, in seconds.
  [[nodiscard]] double integral(Time first, Time last) const {
    if (std::min(first, last) >= end) return to * Seconds{last - first}.count();
    const auto since_begin = [this](Time time) {
      const Time inside = std::clamp(time, begin, end);
      return (from + at(inside)) / 2 * Seconds{inside - begin}.count() +
             at(time) * Seconds{time - inside}.count();
    };
    return since_begin(last) - since_begin(first);
  }
};

}  // namespace earshot

#pragma once

#include <algorithm>

namespace earshot {

/// A level that moves in a straight line and stops at 0 or 1.
struct Ramp {
  double level = 1;
  double slope = 0;  ///< The change per frame.

  [[nodiscard]] double after(double frames) const {
    return std::clamp(level + slope * frames, 0.0, 1.0);
  }
  /// Whether the ramp reaches 0 or 1 within `frames`, and so is not linear over them.
  [[nodiscard]] bool bends_within(double frames) const {
    const double end = level + slope * frames;
    return (end > 1 && level < 1) || (end < 0 && level > 0);
  }
  void advance(double frames) { level = after(frames); }
};

}  // namespace earshot

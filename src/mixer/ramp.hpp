#pragma once

#include <algorithm>

namespace earshot {

/// A level that moves in a straight line and stops at 0 or 1.
struct Ramp {
  double level = 1;
  double slope = 0;  ///< For each frame.

  [[nodiscard]] double after(double frames) const {
    return std::clamp(level + slope * frames, 0.0, 1.0);
  }
  /// Whether it comes to rest within `frames`, so that its two ends do not describe it.
  [[nodiscard]] bool bends_within(double frames) const {
    const double end = level + slope * frames;
    return (end > 1 && level < 1) || (end < 0 && level > 0);
  }
  void advance(double frames) { level = after(frames); }
};

}  // namespace earshot

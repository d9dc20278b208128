#pragma once

// The bend and the controllers as the whole numbers that travel, for songs and live play alike.

#include <utility>
#include <vector>

#include "earshot/song.hpp"

namespace earshot::song {

/// Names one curve of `Controls`: the number of a `Controller`, or `bend_control`.
using Control = int;
inline constexpr Control bend_control = 256, last_control = bend_control;

[[nodiscard]] constexpr Control control_of(Controller controller) {
  return static_cast<Control>(controller);
}

/// The controls that have a curve, in order. The others are at rest.
[[nodiscard]] std::vector<Control> controls_in(const Controls& controls);
/// The control must be one of `controls_in`.
[[nodiscard]] const Curve& curve_of(const Controls& controls, Control control);
/// Adds the curve, at rest, if there is none.
[[nodiscard]] Curve& curve_to_change(Controls& controls, Control control);
/// As `Curve::forget_before`, for every curve. Curves that then stay at rest are removed.
void forget_before(Controls& controls, Seconds time);

/// A curve's value on its control's grid, before rounding.
[[nodiscard]] float exact_level(Control control, float value);
[[nodiscard]] int nearest_level(Control control, float value);
[[nodiscard]] float value_of_level(Control control, int level);
[[nodiscard]] int resting_level(Control control);
/// The least and the greatest level.
[[nodiscard]] std::pair<int, int> level_range(Control control);
/// The least change of level that is worth sending.
[[nodiscard]] float level_slack(Control control);

}  // namespace earshot::song

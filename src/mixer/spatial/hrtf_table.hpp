#pragma once

#include <span>

#include "earshot/geometry.hpp"
#include "earshot/hrtf.hpp"
#include "earshot/result.hpp"

namespace earshot {

/// The built-in head.
[[nodiscard]] Hrtf kemar_hrtf();
/// Fails, with the cause, for a table that `HrtfTable` cannot use.
[[nodiscard]] Result<void> check_hrtf(const Hrtf& hrtf);

/// How both ears hear one direction.
struct EarResponses {
  std::array<std::array<float, Hrtf::filter_count>, 2> weights{};
  std::array<float, 2> delays{};  ///< In frames of output.
};

/// An `Hrtf` made ready for one output rate. Averaged over all directions, each ear gets half of a
/// sound's power, as it does from equal-power panning.
class HrtfTable {
 public:
  /// `hrtf` must have passed `check_hrtf`.
  HrtfTable(const Hrtf& hrtf, int rate);

  /// The filters' taps from last to first, with `Hrtf::filter_count` values for each tap.
  [[nodiscard]] std::span<const float> filters() const;
  /// `direction` has x to the listener's right, y ahead and z up. From a length of 0.9 down to 0 it
  /// is inside the head, and blends into one response that is the same in both ears.
  void look_up(Vec3 direction, EarResponses& out) const noexcept;
};

}  // namespace earshot

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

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
  [[nodiscard]] std::span<const float> filters() const { return filters_; }
  /// `direction` has x to the listener's right, y ahead and z up. From a length of 0.9 down to 0 it
  /// is inside the head, and blends into one response that is the same in both ears.
  void look_up(Vec3 direction, EarResponses& out) const noexcept;

 private:
  /// Rings are at least a degree apart, so half a degree holds at most one of them.
  static constexpr int elevation_steps = 360;

  struct Ring {
    float elevation = 0;    ///< In turns, up from straight below.
    float inverse_gap = 0;  ///< One over the distance to the next ring.
    float count = 0;
    std::uint32_t first = 0;  ///< In `points_`.
  };

  std::vector<float> filters_;
  std::vector<Ring> rings_;
  /// Each ring is followed by its first two points again, so that no index wraps.
  std::vector<EarResponses> points_;
  /// The ring at or below the start of each step of elevation.
  std::array<std::uint8_t, elevation_steps + 1> ring_below_{};
  EarResponses centre_;
};

}  // namespace earshot

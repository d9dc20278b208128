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
  /// Rings are at least a degree apart, so a step of height holds at most one of them.
  static constexpr int height_steps = 256;

  /// Both ears' weights and then their delays, padded so that a blend is whole vectors.
  using Point = std::array<float, 2 * Hrtf::filter_count + 4>;

  struct Ring {
    float height = 0;       ///< From 0 to 2.
    float inverse_gap = 0;  ///< One over the distance to the next ring.
    float count = 0;
    std::uint32_t first = 0;  ///< In `points_`.
  };

  [[nodiscard]] static Point to_point(const std::array<Hrtf::Ear, 2>& ears, int rate);

  std::vector<float> filters_;
  std::vector<Ring> rings_;
  /// Each ring starts a point early and ends three late, so that no index wraps.
  std::vector<Point> points_;
  /// The ring at or below the start of each step of height.
  std::array<std::uint8_t, height_steps + 1> ring_below_{};
  Point centre_{};
  float longest_delay_ = 0;
};

}  // namespace earshot

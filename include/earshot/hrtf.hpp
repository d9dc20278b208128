#pragma once

#include <array>
#include <vector>

namespace earshot {

/// How a head changes a sound from each direction, for `ClientOptions::hrtf`. Each ear hears a
/// delay and a weighted sum of a few shared filters. `fit_hrtf` makes one from a SOFA file.
/// Averaged over all directions, an ear's response should have a gain of 1.
struct Hrtf {
  static constexpr int filter_count = 16;
  static constexpr int rate = 48'000;  ///< Of `filters`. The client converts them to its own rate.
  static constexpr int taps = 128;
  static constexpr float longest_delay_seconds = 0.0015F;

  /// What one ear hears from one direction.
  struct Ear {
    std::array<float, filter_count> weights{};
    float delay_seconds = 0;  ///< From 0 to `longest_delay_seconds`.
  };
  /// The directions at one elevation.
  struct Ring {
    float elevation_degrees = 0;
    /// The left and right ears for evenly spaced directions, from straight ahead and turning right.
    std::vector<std::array<Ear, 2>> points{};
  };

  std::array<std::array<float, taps>, filter_count> filters{};
  /// From -90 to 90 degrees, rising by at least a degree. The two poles have one point each.
  std::vector<Ring> rings{};
};

}  // namespace earshot

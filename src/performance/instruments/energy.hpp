#pragma once

#include <array>
#include <cassert>
#include <cmath>
#include <numeric>
#include <span>

namespace earshot {

/// `b` must be at least as long as `a`.
[[nodiscard]] inline float dot_product(std::span<const float> a, std::span<const float> b) {
  assert(b.size() >= a.size());
  // Separate sums let the compiler vectorise without reordering floating-point additions.
  std::array<float, 16> sums{};
  std::size_t at = 0;
  for (; at + sums.size() <= a.size(); at += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane)
      sums[lane] += a[at + lane] * b[at + lane];
  }
  for (; at < a.size(); ++at) sums[0] += a[at] * b[at];
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

[[nodiscard]] inline float energy_of(std::span<const float> samples) {
  return dot_product(samples, samples);
}

[[nodiscard]] inline float rms_of(std::span<const float> samples) {
  return samples.empty() ? 0 : std::sqrt(energy_of(samples) / static_cast<float>(samples.size()));
}

}  // namespace earshot

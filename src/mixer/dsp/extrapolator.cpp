#include "mixer/dsp/extrapolator.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

namespace earshot {
namespace {

constexpr std::size_t order = 16;
using Predictor = std::array<double, order + 1>;

/// Burg's method, whose predictor is always stable. Both spans hold the signal, and are used up.
Predictor fit(std::span<double> forward, std::span<double> backward) {
  Predictor taps{1};
  double floor = 1e-30;
  for (std::size_t stage = 1; stage <= order; ++stage) {
    double cross = 0;
    double energy = 0;
    for (std::size_t i = stage; i < forward.size(); ++i) {
      cross += forward[i] * backward[i - 1];
      energy += forward[i] * forward[i] + backward[i - 1] * backward[i - 1];
    }
    // Once a pure tone is predicted, further stages would only fit its rounding errors.
    if (stage == 1) floor += 1e-10 * energy;
    const double reflection = -2 * cross / (energy + floor);
    const Predictor before = taps;
    for (std::size_t k = 1; k <= stage; ++k) taps[k] += reflection * before[stage - k];
    for (std::size_t i = forward.size(); i-- > stage;) {
      backward[i] = backward[i - 1] + reflection * forward[i];
      forward[i] += reflection * backward[i - 1];
    }
  }
  return taps;
}

}  // namespace

void Extrapolator::extend(std::span<float> samples) noexcept {
  const std::size_t known = forward_.size();
  assert(known > order && samples.size() >= known);
  double peak = 0;
  for (std::size_t i = 0; i < known; ++i) {
    forward_[i] = backward_[i] = samples[i];
    peak = std::max(peak, std::abs(forward_[i]));
  }
  const Predictor taps = fit(forward_, backward_);
  for (std::size_t i = known; i < samples.size(); ++i) {
    double guess = 0;
    for (std::size_t k = 1; k <= order; ++k) guess -= taps[k] * samples[i - k];
    // A stable predictor may still swell for a while, or die away into denormals.
    samples[i] =
        std::abs(guess) < 1e-12 ? 0 : static_cast<float>(std::clamp(guess, -2 * peak, 2 * peak));
  }
}

}  // namespace earshot

#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "mixer/kernels.hpp"

namespace earshot {

/// A two-pole Butterworth low-pass in state-variable form, which takes a moving cutoff well.
class LowPass {
 public:
  /// `cutoff` is in cycles a sample. The filter's share of the output goes from `wet_from` to
  /// `wet_to`, so it can be switched in and out without a click.
  void process(StereoSpan samples, int frames, float cutoff, float wet_from,
               float wet_to) noexcept {
    const float g = std::tan(std::numbers::pi_v<float> * std::min(cutoff, 0.45F));
    const float a1 = 1 / (1 + g * (g + std::numbers::sqrt2_v<float>));
    const float a2 = g * a1;
    const float a3 = g * a2;
    const float wet_step = (wet_to - wet_from) / static_cast<float>(frames);
    const std::array channels{samples.left, samples.right};
    std::array<State, 2> states = states_;
    for (int i = 0; i < frames; ++i) {
      const float wet = wet_from + wet_step * static_cast<float>(i);
      for (int ear = 0; ear < 2; ++ear) {
        State& state = states[ear];
        const float in = channels[ear][i];
        const float error = in - state.low;
        const float band = a1 * state.band + a2 * error;
        const float low = state.low + a2 * state.band + a3 * error;
        // The tiny offset keeps a decaying state out of the denormals.
        state = {2 * band - state.band + 1e-20F, 2 * low - state.low};
        channels[ear][i] = in + (low - in) * wet;
      }
    }
    states_ = states;
  }

 private:
  struct State {
    float band = 0, low = 0;
  };
  std::array<State, 2> states_{};
};

}  // namespace earshot

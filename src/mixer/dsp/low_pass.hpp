#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "mixer/kernels/kernels.hpp"

namespace earshot {

/// A two-pole Butterworth low-pass in state-variable form, which stays clean as its cutoff moves.
class LowPass {
 public:
  /// The filter's parameters at one end of a run of samples.
  struct Setting {
    float cutoff;  ///< In cycles a sample.
    float wet;  ///< The filter's share of the output, so it is switched in and out without a click.
  };

  void process(StereoSpan samples, int frames, Setting from, Setting to) noexcept {
    const auto gain_for = [](float cutoff) {
      return std::tan(std::numbers::pi_v<float> * std::min(cutoff, 0.45F));
    };
    const float g_from = gain_for(from.cutoff);
    const float g_step = (gain_for(to.cutoff) - g_from) / static_cast<float>(frames);
    const float wet_step = (to.wet - from.wet) / static_cast<float>(frames);
    const std::array channels{samples.left, samples.right};
    std::array<State, 2> states = states_;
    for (int i = 0; i < frames; ++i) {
      const float wet = from.wet + wet_step * static_cast<float>(i);
      const float g = g_from + g_step * static_cast<float>(i);
      const float a1 = 1 / (1 + g * (g + std::numbers::sqrt2_v<float>));
      const float a2 = g * a1;
      const float a3 = g * a2;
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

#pragma once

#include "mixer/dsp/block.hpp"

namespace earshot {

/// Delays a signal by a gliding time that need not be whole samples, with a windowed sinc.
class FractionalDelay {
 public:
  static constexpr int taps = 32;
  static constexpr int least = taps / 2;  ///< The shortest delay, in samples.

  /// The first call builds a table, so make it off the audio thread.
  [[nodiscard]] static const FractionalDelay& shared();

  /// Reads up to `least` samples further back than the delay, and `kernel_overrun` past the end.
  void apply(const Kernels& kernels, const float* in, Sweep delay, float* out,
             int frames) const noexcept;

 private:
  static constexpr int phases = 64;

  FractionalDelay();
  void add_delayed(const Kernels& kernels, const float* in, float delay, float* out,
                   int frames) const noexcept;

  std::array<std::array<float, taps>, phases + 1> table_{};
};

}  // namespace earshot

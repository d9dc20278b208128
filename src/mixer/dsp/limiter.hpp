#pragma once

#include "mixer/dsp/dynamics.hpp"

namespace earshot {

/// A look-ahead peak limiter. A signal that stays under the ceiling passes unchanged.
class Limiter {
 public:
  /// A disabled limiter still delays the signal, so that timing does not depend on the setting.
  Limiter(int rate, bool enabled);

  static constexpr float ceiling = 0.98F;
  [[nodiscard]] int latency() const { return latency_; }

  void process(const Kernels& kernels, Signal& signal) noexcept;

 private:
  static constexpr int longest_latency = 200;

  /// Returns false if every gain is 1.
  [[nodiscard]] bool plan_gains(const Kernels& kernels, const Signal& signal) noexcept;
  void delay(Signal& signal) noexcept;

  bool enabled_;
  int latency_;
  float release_;
  PeakHold hold_;
  bool at_rest_ = true;
  std::array<std::array<float, longest_latency>, max_output_channels> delayed_{};
  ChannelSet has_delayed_ = 0;
  std::array<float, 2 * std::size_t{block_frames}> envelope_;  // `latency_` old values, then new.
  std::array<float, block_frames> gains_{};
};

}  // namespace earshot

#pragma once

#include <array>
#include <span>
#include <vector>

#include "mixer/dsp/stereo_buffer.hpp"

namespace earshot {

/// A look-ahead peak limiter. A signal that stays under the ceiling passes unchanged.
class Limiter {
 public:
  /// A disabled limiter still delays the signal, so that timing does not depend on the setting.
  Limiter(int rate, bool enabled);

  static constexpr float ceiling = 0.98F;
  [[nodiscard]] int latency() const { return latency_; }

  /// Where to write the next block.
  [[nodiscard]] StereoSpan input() noexcept { return samples_.span().from(latency_); }
  /// Limits the block written to `input`, and outputs interleaved frames.
  void process(std::span<float, 2 * std::size_t{block_frames}> out) noexcept;

 private:
  void plan_gains() noexcept;

  StereoBuffer<2 * block_frames> samples_;
  bool enabled_;
  int latency_;
  float release_;
  // The least gain that each recent block needed. Holding it for longer than a bass wave's period
  // keeps the gain from following the wave, which would distort.
  std::vector<float> held_;
  std::size_t next_held_ = 0;
  std::array<float, 2 * std::size_t{block_frames}> envelope_;  // `latency_` old values, then new.
  std::array<float, block_frames> gains_;
};

}  // namespace earshot

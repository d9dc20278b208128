#pragma once

#include <array>
#include <vector>

#include "mixer/dsp/stereo_buffer.hpp"

namespace earshot {

/// Where voices are summed. A voice pitched past the output's bandwidth would alias, so it is
/// mixed at two or four times the rate: tier 1 or 2. All voices of a tier share one decimator.
class Submix {
 public:
  static constexpr int tiers = 3;
  static constexpr int longest_block = block_frames << (tiers - 1);
  /// How many frames every tier is delayed.
  static constexpr int latency = 44;

  explicit Submix(const Kernels& kernels);

  /// This block's `block_frames << index` frames, to add to.
  [[nodiscard]] StereoSpan tier(int index) noexcept {
    tiers_[index].blocks_to_drain = 2;
    return tiers_[index].voices.span();
  }

  /// Writes the sum of all tiers and starts the next block.
  void finish(StereoSpan out) noexcept;

 private:
  struct Tier {
    StereoBuffer<longest_block> voices;
    int frames = 0;
    int delay = 0;  // The delay of the higher tiers' decimators, which this tier must match.
    std::array<std::vector<float>, 2> phases;  // Of the decimator down to the tier below.
    int history = 0;                           // The past samples that the decimator needs.
    std::array<std::vector<float>, 2> sums;    // For each ear: history, block, delayed rest.
    int blocks_to_drain = 0;
  };

  void finish_ear(int index, int ear, float* out) noexcept;

  std::array<Tier, tiers> tiers_;
  const Kernels& kernels_;
  std::vector<float> phase_input_;
};

}  // namespace earshot

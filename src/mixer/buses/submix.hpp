#pragma once

#include <vector>

#include "mixer/dsp/aligned_floats.hpp"
#include "mixer/dsp/block.hpp"

namespace earshot {

/// Where voices are summed for one channel. A voice pitched past the output's bandwidth would
/// alias, so it is mixed at two or four times the rate: tier 1 or 2. All voices of a tier share one
/// decimator.
class Submix {
 public:
  static constexpr int tiers = 3;
  /// How many frames every tier is delayed.
  static constexpr int latency = 44;

  /// A frame has `width` values, which is 1 or `wide`. The `history` frames before each finished
  /// block stay readable.
  explicit Submix(int width = 1, int history = 0);

  /// This block's `block_frames << index` frames, to add to.
  [[nodiscard]] float* tier(int index) noexcept {
    fed_[index] = true;
    return tiers_[index].input;
  }

  /// Unless the sum of all tiers is silent, calls `use` with its first frame. Then starts the next
  /// block.
  template <class Use>
  void finish(const Kernels& kernels, const Use& use) noexcept {
    if (!is_draining_ && fed_ == decltype(fed_){}) return;
    use(decimate(kernels));
    advance(tiers_[0]);
    is_draining_ = tiers_[0].blocks_to_drain > 0;
  }

 private:
  struct Decimator {
    std::vector<float> taps;
    std::array<std::vector<float>, 2> phases;
  };
  struct Tier {
    float* input = nullptr;
    int blocks_to_drain = 0;
    // These three count values, not frames.
    int block = 0;
    int delay = 0;    // The delay of the higher tiers' decimators, which this tier must match.
    int history = 0;  // What the decimator or the user needs from before the block.
    const Decimator* decimator = nullptr;  // Down to the tier below.
  };

  [[nodiscard]] const float* decimate(const Kernels& kernels) noexcept;
  void decimate(const Kernels& kernels, const Tier& tier, float* out) const noexcept;
  static void advance(Tier& tier) noexcept;

  std::array<bool, 4> fed_{};  // One more than needed, to compare in one step.
  bool is_draining_ = false;
  int width_;
  std::array<Tier, tiers> tiers_;
  AlignedFloats samples_;
};

}  // namespace earshot

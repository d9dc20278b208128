#include "mixer/buses/submix.hpp"

#include <algorithm>

#include "mixer/dsp/filter_design.hpp"

namespace earshot {
namespace {

// Tier 1 is flat to 20 kHz and gone by 24 kHz, at a 48 kHz output. Tier 2 only has to stop what
// would fold below 24 kHz; tier 1's decimator removes the rest.
constexpr std::array<double, Submix::tiers> cutoffs{0, 22.0 / 96, 0.25};
constexpr std::array<int, Submix::tiers> half_lengths{0, 80, 16};
constexpr std::array<int, Submix::tiers> delays{(80 + 16 / 2) / 2, 16 / 2, 0};
static_assert(delays[0] == Submix::latency);

}  // namespace

Submix::Submix(const Kernels& kernels)
    : kernels_{kernels}, phase_input_(longest_block + kernel_overrun) {
  for (int index = 0; index < tiers; ++index) {
    Tier& tier = tiers_[index];
    tier.frames = block_frames << index;
    tier.delay = delays[index];
    tier.history = 2 * half_lengths[index];
    if (index > 0) {
      const std::vector<double> taps = design_low_pass(cutoffs[index], half_lengths[index]);
      tier.phases = {every_nth_tap(taps, 0, 2), every_nth_tap(taps, 1, 2)};
    }
    tier.sums.fill(std::vector<float>(tier.history + tier.frames + tier.delay + kernel_overrun));
  }
}

void Submix::finish(StereoSpan out) noexcept {
  tiers_[0].blocks_to_drain = 1;
  for (int index = tiers - 1; index >= 0; --index) {
    if (tiers_[index].blocks_to_drain == 0) continue;
    --tiers_[index].blocks_to_drain;
    if (index > 0) tiers_[index - 1].blocks_to_drain = 2;
    finish_ear(index, 0, out.left);
    finish_ear(index, 1, out.right);
  }
}

void Submix::finish_ear(int index, int ear, float* out) noexcept {
  Tier& tier = tiers_[index];
  float* const voices = ear == 0 ? tier.voices.left.data() : tier.voices.right.data();
  std::vector<float>& sums = tier.sums[ear];
  float* const delayed = &sums[tier.history + tier.delay];
  for (int i = 0; i < tier.frames; ++i) delayed[i] += voices[i];
  std::fill_n(voices, tier.frames, 0.0F);

  if (index == 0) {
    std::copy_n(sums.data(), block_frames, out);
  } else {
    Tier& below = tiers_[index - 1];
    const int count = (tier.history + tier.frames) / 2;
    for (int phase = 0; phase < 2; ++phase) {
      for (int i = 0; i < count; ++i) phase_input_[i] = sums[2 * i + phase];
      kernels_.add_filtered(phase_input_.data(), tier.phases[phase],
                            &below.sums[ear][below.history], below.frames);
    }
  }

  const auto kept_end =
      std::copy_n(sums.begin() + tier.frames, tier.history + tier.delay, sums.begin());
  std::fill(kept_end, sums.end(), 0.0F);
}

}  // namespace earshot

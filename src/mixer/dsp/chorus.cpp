#include "mixer/dsp/chorus.hpp"

#include <numbers>

namespace earshot {
namespace {

// Together these detune each copy by up to 9 cents.
constexpr double mean_seconds = 0.012, depth_seconds = 0.002, hertz = 0.4;

/// A cubic through four samples, `z` of the way from the second to the third.
float interpolate(const float* at, float z) {
  const float slope = (at[2] - at[0]) / 2;
  const float next_slope = (at[3] - at[1]) / 2;
  const float rise = at[2] - at[1];
  const float cubic = slope + next_slope - 2 * rise;
  return at[1] + z * (slope + z * (rise - slope - cubic + z * cubic));
}

}  // namespace

Chorus::Chorus(int rate)
    : rate_{rate},
      history_{static_cast<int>((mean_seconds + depth_seconds) * rate) + 4},
      samples_(history_ + block_frames) {}

float Chorus::delay(int side) const {
  const double swing = std::sin(2 * std::numbers::pi * (phase_ + side / 3.0));
  return static_cast<float>((mean_seconds + depth_seconds * swing) * rate_);
}

void Chorus::process(const float* in, Signal& out) noexcept {
  if (in == nullptr && blocks_left_ == 0) return;
  if (blocks_left_ == 0) std::ranges::fill(samples_, 0.0F);
  blocks_left_ = in != nullptr ? history_ / block_frames + 1 : blocks_left_ - 1;
  std::copy(samples_.begin() + block_frames, samples_.end(), samples_.begin());
  if (in != nullptr) {
    std::copy_n(in, block_frames, &samples_[history_]);
  } else {
    std::fill_n(&samples_[history_], block_frames, 0.0F);
  }

  const std::array from{delay(0), delay(1)};
  phase_ = std::fmod(phase_ + hertz * block_frames / rate_, 1);
  for (int side = 0; side < 2; ++side) {
    float* __restrict const into = out.write(side);
    const float first = static_cast<float>(history_ - 1) - from[side];
    const float drift = (from[side] - delay(side)) / block_frames;
    // While the delay's whole part stays the same, the loop reads in order, and so vectorises.
    for (int begin = 0, end = 0; begin < block_frames; begin = end) {
      const float place = first + drift * static_cast<float>(begin);
      const auto whole = static_cast<int>(place);
      const float fraction = place - static_cast<float>(whole);
      const float frames = (drift > 0 ? 1 - fraction : fraction) / (std::abs(drift) + 1e-9F);
      end = std::min(begin + 1 + static_cast<int>(std::min<float>(frames, block_frames)),
                     block_frames);
      const float* const taps = &samples_[whole];
      for (int i = begin; i < end; ++i)
        into[i] +=
            half_power * interpolate(taps + i, fraction + drift * static_cast<float>(i - begin));
    }
  }
}

}  // namespace earshot

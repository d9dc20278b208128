#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "earshot/speakers.hpp"
#include "mixer/kernels/kernels.hpp"

namespace earshot {

/// The mixer always works in blocks of this many frames, whatever the host asks for.
inline constexpr int block_frames = 256;

inline constexpr float half_power = 0.70710678F;

/// The mixer's channels are those of 7.1, whatever the layout, and then the send to the reverb.
/// 5.1 uses the back pair for its surrounds.
namespace channels {
enum : std::uint8_t {
  left,
  right,
  centre,
  subwoofer,
  back_left,
  back_right,
  side_left,
  side_right,
  reverb,
  count
};
}  // namespace channels
static_assert(channels::reverb == max_output_channels);

/// How much of a speaker goes to each channel of a stereo downmix.
[[nodiscard]] constexpr StereoGain downmix_of(int channel) {
  if (channel == channels::centre) return {half_power, half_power};
  if (channel == channels::subwoofer) return {0.5F, 0.5F};
  const float gain = channel <= channels::right ? 1 : half_power;
  return channel % 2 == 0 ? StereoGain{gain, 0} : StereoGain{0, gain};
}

/// A bit for each channel.
using ChannelSet = unsigned;
inline constexpr ChannelSet speaker_channels = (1U << max_output_channels) - 1;

template <class Visit>
void for_each_channel(ChannelSet set, const Visit& visit) {
  for (; set != 0; set &= set - 1) visit(std::countr_zero(set));
}

/// How much of the way to its target a value with this time constant moves in one block.
[[nodiscard]] inline float share_per_block(double seconds, int rate) {
  return seconds > 0 ? static_cast<float>(-std::expm1(-block_frames / (seconds * rate))) : 1;
}

/// One block's step of a value that glides to its target.
[[nodiscard]] inline float approach(float value, float target, float share) {
  const float gap = target - value;
  return std::abs(gap) < 1e-6F * std::max(std::abs(target), 1.0F) ? target : value + gap * share;
}

[[nodiscard]] inline float from_decibels(float decibels) { return std::exp2(decibels / 6.0206F); }
[[nodiscard]] inline float to_decibels(float gain) { return 6.0206F * std::log2(gain); }

/// A value at the start and at the end of a block.
struct Sweep {
  float from = 1, to = 1;

  [[nodiscard]] bool is_zero() const { return from == 0 && to == 0; }
  friend Sweep operator*(Sweep a, Sweep b) { return {a.from * b.from, a.to * b.to}; }
  friend Sweep operator*(Sweep a, float k) { return {a.from * k, a.to * k}; }
  /// Begins the next block.
  void move_to(float next) { *this = {to, next}; }
};

/// One block of every channel. A silent channel costs nothing.
class Signal {
 public:
  /// The channels that have been written since `clear`.
  [[nodiscard]] ChannelSet active() const { return active_; }
  [[nodiscard]] bool has(int channel) const { return (active_ >> channel & 1) != 0; }
  void clear(ChannelSet set = ~0U) { active_ &= ~set; }

  /// The channel must be active.
  [[nodiscard]] const float* operator[](int channel) const { return samples_[channel].data(); }
  /// Makes the channel active.
  [[nodiscard]] float* write(int channel) {
    if (!has(channel)) samples_[channel].fill(0);
    active_ |= 1U << channel;
    return samples_[channel].data();
  }

  void add(const Kernels& kernels, const Signal& other, Sweep gain, ChannelSet set = ~0U) {
    if (gain.is_zero()) return;
    for_each_channel(other.active_ & set, [&](int channel) {
      kernels.add(other[channel], {write(channel), gain.from, gain.to}, block_frames);
    });
  }

  /// Multiplies each frame by `gain(frame)`.
  template <class Gain>
  void scale_by(const Gain& gain) {
    for_each_channel(active_, [&](int channel) {
      float* const samples = samples_[channel].data();
      for (int i = 0; i < block_frames; ++i) samples[i] *= gain(i);
    });
  }
  void scale(Sweep gain) {
    if (gain.from == 1 && gain.to == 1) return;
    scale_by([from = gain.from, step = (gain.to - gain.from) / block_frames](int frame) {
      return from + step * static_cast<float>(frame);
    });
  }

  [[nodiscard]] Level measure(const Kernels& kernels, ChannelSet set = speaker_channels) const {
    Level all;
    for_each_channel(active_ & set, [&](int channel) {
      const Level level = kernels.measure((*this)[channel], block_frames);
      all = {std::max(all.peak, level.peak), all.energy + level.energy};
    });
    return all;
  }
  /// The largest magnitude in any speaker, frame by frame.
  [[nodiscard]] std::array<float, block_frames> magnitudes() const {
    std::array<float, block_frames> largest{};
    for_each_channel(active_ & speaker_channels, [&](int channel) {
      for (int i = 0; i < block_frames; ++i)
        largest[i] = std::max(largest[i], std::abs(samples_[channel][i]));
    });
    return largest;
  }

 private:
  alignas(64) std::array<std::array<float, block_frames>, channels::count> samples_{};
  ChannelSet active_ = 0;
};

/// The mean square of a block, as if all of its energy were in two channels.
[[nodiscard]] inline float power_of(Level level) { return level.energy / (2 * block_frames); }

}  // namespace earshot

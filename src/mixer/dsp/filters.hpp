#pragma once

#include <numbers>

#include "mixer/dsp/block.hpp"

namespace earshot {

/// A cutoff from which a low-pass is switched out.
inline constexpr float unfiltered = 20'000;
/// A cutoff up to which a high-pass is switched out.
inline constexpr float lowest_cutoff = 10;

/// Two-pole filters. A cutoff is in cycles a sample, and `wet` is the filter's share of the output.
namespace filters {

inline constexpr float butterworth = std::numbers::sqrt2_v<float>;

[[nodiscard]] inline float tangent(float cutoff) {
  // This Pade approximant is within 0.01% up to the highest cutoff, and much cheaper than std::tan.
  const float x = std::numbers::pi_v<float> * std::min(cutoff, 0.45F);
  const float x2 = x * x;
  return x * (945 + x2 * (x2 - 105)) / (945 + x2 * (15 * x2 - 420));
}

[[nodiscard]] inline FilterSetting low_pass(float cutoff, float wet = 1) {
  return {tangent(cutoff), butterworth, 1 - wet, 0, wet};
}

[[nodiscard]] inline FilterSetting high_pass(float cutoff, float wet = 1) {
  return {tangent(cutoff), butterworth, 1, -butterworth * wet, -wet};
}

[[nodiscard]] inline FilterSetting bell(float cutoff, float gain, float q) {
  const float damping = 1 / (q * std::sqrt(gain));
  return {tangent(cutoff), damping, 1, damping * (gain - 1), 0};
}

[[nodiscard]] inline FilterSetting low_shelf(float cutoff, float gain) {
  const float root = std::sqrt(gain);
  return {tangent(cutoff) / std::sqrt(root), butterworth, 1, butterworth * (root - 1), gain - 1};
}

[[nodiscard]] inline FilterSetting high_shelf(float cutoff, float gain) {
  const float root = std::sqrt(gain);
  return {tangent(cutoff) * std::sqrt(root), butterworth, gain, butterworth * (root - gain),
          1 - gain};
}

/// The one-pole filter `y = gain * (1 - pole) * x + pole * y`.
[[nodiscard]] inline FilterSetting one_pole(float pole, float gain) {
  const float top = (1 - pole) / (1 + pole);
  return {top, 2, gain * top, gain * (1 - top), gain * (1 - top)};
}

/// A low-pass that is being faded in starts from its first sample, since a rise from 0 would tick.
inline void warm_up(FilterJob& job) {
  if (job.from.low == 0 && job.to.low > 0) job.state = {0, job.samples[0]};
}

}  // namespace filters

/// A cutoff in Hz that glides to its target. At `off` its filter fades out.
class GlidingCutoff {
 public:
  explicit GlidingCutoff(float off) : off_{off}, hertz_{off, off} {}

  /// Whether the filter plays a part in this block.
  [[nodiscard]] bool is_on() const { return hertz_.from != off_ || hertz_.to != off_; }
  [[nodiscard]] bool rests_at_off() const { return hertz_.to == off_; }

  void jump_to(float hertz) { hertz_ = {hertz, hertz}; }
  /// Begins the next block. `share` is that of a gain, which glides faster.
  void glide_to(float hertz, float share) {
    // The glide is in octaves, as it is heard.
    const float ratio = hertz / hertz_.to;
    hertz_.move_to(std::abs(ratio - 1) < 0.01F ? hertz : hertz_.to * std::pow(ratio, share / 3));
  }

  /// Sets a job's filter. `Design` is `filters::low_pass` or `filters::high_pass`.
  template <FilterSetting (*Design)(float, float)>
  void describe(FilterJob& job, int rate) const {
    const float per_sample = 1 / static_cast<float>(rate);
    job.from = Design(hertz_.from * per_sample, hertz_.from != off_ ? 1 : 0);
    job.to = Design(hertz_.to * per_sample, hertz_.to != off_ ? 1 : 0);
  }

 private:
  float off_;
  Sweep hertz_;
};

/// One filter on every channel of a signal.
class SignalFilter {
 public:
  void reset() { ringing_ = 0; }

  /// Only the settings of `job` are used.
  void process(const Kernels& kernels, Signal& signal, FilterJob job) noexcept {
    const ChannelSet set = signal.active() | ringing_;
    if (set == 0) return;
    std::array<FilterJob, channels::count> jobs;
    std::size_t count = 0;
    for_each_channel(set, [&](int channel) {
      job.samples = signal.write(channel);
      job.state = (ringing_ >> channel & 1) != 0 ? states_[channel] : FilterState{};
      filters::warm_up(job);
      jobs[count++] = job;
    });
    kernels.filter({jobs.data(), count}, block_frames);
    count = ringing_ = 0;
    for_each_channel(set, [&](int channel) {
      const FilterState state = states_[channel] = jobs[count++].state;
      if (state.band != 0 || state.low != 0) ringing_ |= 1U << channel;
    });
  }

 private:
  std::array<FilterState, channels::count> states_{};
  ChannelSet ringing_ = 0;
};

}  // namespace earshot

#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace earshot {

/// Positions and steps are in stored samples, with this many bits of fraction.
inline constexpr int fraction_bits = 32;

[[nodiscard]] constexpr std::uint64_t to_fixed(double samples) {
  return static_cast<std::int64_t>(samples * (std::uint64_t{1} << fraction_bits));
}

/// Kernels work in whole vectors. They may read this many samples past the last tap they need,
/// and read and rewrite this many floats past the last they change.
inline constexpr int kernel_overrun = 48;

struct StereoGain {
  float left = 0, right = 0;
  bool operator==(const StereoGain&) const = default;
};

constexpr StereoGain operator*(StereoGain gain, float k) { return {gain.left * k, gain.right * k}; }
constexpr StereoGain operator+(StereoGain a, StereoGain b) {
  return {a.left + b.left, a.right + b.right};
}
constexpr StereoGain operator-(StereoGain a, StereoGain b) {
  return {a.left - b.left, a.right - b.right};
}

struct StereoSpan {
  float* left = nullptr;
  float* right = nullptr;
  [[nodiscard]] StereoSpan from(int frame) const { return {left + frame, right + frame}; }
};

/// Resample one channel, ramp two gains, and add to both ears.
struct MixJob {
  const std::int16_t* samples = nullptr;
  std::uint64_t position = 0, step = 0;
  StereoGain gain, gain_step;
  StereoSpan out;
  int frames = 0;
  bool verbatim = false;  ///< One sample to a frame, as it is. `position` and `step` play no part.
  /// The samples that a later job will read. Prefetching them gradually hides memory latency.
  const std::int16_t* prefetch = nullptr;
};

/// The inner loops, built for one instruction set.
struct Kernels {
  /// `mix_short_step` takes all of a vector's taps from two loads, which reach only this far.
  static constexpr std::uint64_t longest_short_step = (std::uint64_t{33} << fraction_bits) / 16;

  std::string_view name;
  void (*mix_any_step)(const MixJob& job) = nullptr;
  void (*mix_short_step)(const MixJob& job) = nullptr;
  bool short_step_is_faster = false;
  void (*mix_verbatim)(const MixJob& job) = nullptr;
  /// Adds the sum over k of `in[i + k] * taps[k]` to `out[i]`, for each i below `count`.
  void (*add_filtered)(const float* in, std::span<const float> taps, float* out,
                       int count) = nullptr;

  void mix(const MixJob& job) const {
    const bool is_short = short_step_is_faster && job.step <= longest_short_step;
    (job.verbatim ? mix_verbatim : is_short ? mix_short_step : mix_any_step)(job);
  }
};

/// Plain loops, which define what the vector kernels must compute.
[[nodiscard]] Kernels scalar_kernels();
/// Every vector build that this processor can run, best first.
[[nodiscard]] std::vector<Kernels> vector_kernels();
[[nodiscard]] const Kernels& best_kernels();

}  // namespace earshot

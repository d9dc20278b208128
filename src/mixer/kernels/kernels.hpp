#pragma once

#include <algorithm>
#include <array>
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
  [[nodiscard]] StereoSpan from(int frame) const {
    return {left + frame, right != nullptr ? right + frame : nullptr};
  }
};

/// How far a position moves with each frame.
struct Steps {
  std::uint64_t first = 0;
  std::int64_t change = 0;  ///< Added to the step after each frame.

  /// A step in stored samples that glides between two values over `frames`.
  [[nodiscard]] static Steps between(double from, double to, int frames) {
    if (from == to) return {to_fixed(from)};
    const double change = (to - from) / frames;
    return {to_fixed(from + change / 2), static_cast<std::int64_t>(to_fixed(change))};
  }
  [[nodiscard]] std::uint64_t distance(std::int64_t frames) const {
    return frames * first + (frames * (frames - 1) >> 1) * change;
  }
  [[nodiscard]] std::uint64_t longest(int frames) const {
    return first + frames * std::max<std::int64_t>(change, 0);
  }
};

/// Resample one channel, ramp two gains, and add to two outputs. If `out.right` is null, the
/// result replaces `out.left` instead, and up to `kernel_overrun` floats after it become 0.
struct MixJob {
  const std::int16_t* samples = nullptr;
  std::uint64_t position = 0;
  Steps steps{};
  StereoGain gain{}, gain_step{};
  StereoSpan out{};
  int frames = 0;
  bool verbatim = false;  ///< One sample to a frame, as it is. `position` and `steps` play no part.
  /// The samples that a later job will read. Prefetching them gradually hides memory latency.
  const std::int16_t* prefetch = nullptr;
};

/// The kernels below take frame counts that are multiples of this. It is also how many signals they
/// filter side by side, and how many values a wide frame has.
inline constexpr int wide = 16;

/// Where a signal is added, with a gain that moves in a straight line.
struct Destination {
  float* out;
  float gain_from, gain_to;
};

/// A two-pole filter in state-variable form, which stays clean while its setting moves.
struct FilterSetting {
  float tangent = 1;  ///< The tangent of pi times the cutoff in cycles a sample.
  float damping = 1;
  float dry = 1, band = 0, low = 0;  ///< How much of each signal makes the output.
};

struct FilterState {
  float band = 0, low = 0;
};

/// Filters `samples` in place. The damping is that of `to` throughout.
struct FilterJob {
  float* samples;
  FilterSetting from, to;
  FilterState state;

  [[nodiscard]] bool is_low_pass() const {
    return from.low == 1 && to.low == 1 && from.dry == 0 && to.dry == 0 && from.band == 0 &&
           to.band == 0;
  }
};

/// A signal, and its weight in each value of a wide frame at the first frame and after the last.
struct WeightedSignal {
  const float* samples;
  std::array<float, wide> from, to;
};

struct Level {
  float peak = 0;
  float energy = 0;  ///< The sum of squares. It is not finite if a sample is not.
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
  /// Adds the sum over k of `in[i + k] * taps[k]` to `out[i]`, for each i below any `count`.
  void (*add_filtered)(const float* in, std::span<const float> taps, float* out,
                       int count) = nullptr;

  void (*add_scaled)(const float* in, std::span<const Destination> to, int frames) = nullptr;
  Level (*measure)(const float* in, int frames) = nullptr;
  /// Takes from one to `wide` jobs.
  void (*filter)(std::span<FilterJob> jobs, int frames) = nullptr;
  /// Adds the signals, times their weights, to wide frames.
  void (*add_weighted)(std::span<const WeightedSignal* const> signals, float* out,
                       int frames) = nullptr;
  /// Adds the sum over k of the wide frame `in[2 * i + k]` times `taps[k]` to wide frame `out[i]`.
  void (*add_decimated_wide)(const float* in, std::span<const float> taps, float* out,
                             int frames) = nullptr;
  /// Adds the sum over k of `in[wide * i + k] * taps[k]` to `out[i]`: each value of the wide frames
  /// has its own filter, and the results are summed.
  void (*add_filtered_wide)(const float* in, std::span<const float> taps, float* out,
                            int frames) = nullptr;

  void mix(const MixJob& job) const {
    const bool is_short =
        short_step_is_faster && job.steps.longest(job.frames) <= longest_short_step;
    (job.verbatim ? mix_verbatim : is_short ? mix_short_step : mix_any_step)(job);
  }
  void add(const float* in, Destination to, int frames) const { add_scaled(in, {&to, 1}, frames); }
};

/// Plain loops, which define what the vector kernels must compute.
[[nodiscard]] Kernels scalar_kernels();
/// Every vector build that this processor can run, best first.
[[nodiscard]] std::vector<Kernels> vector_kernels();
[[nodiscard]] const Kernels& best_kernels();

}  // namespace earshot

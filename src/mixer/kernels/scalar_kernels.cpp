#include <cmath>

#include "mixer/kernels/interpolator.hpp"
#include "mixer/kernels/kernels.hpp"

namespace earshot {
namespace {

double interpolate(const std::int16_t* at, double z) {
  double value = 0;
  for (std::size_t power = interpolator::rows.size(); power-- > 0;) {
    const double earlier_sign = power % 2 == 0 ? 1 : -1;
    double term = 0;
    for (int pair = 0; pair < 3; ++pair) {
      term += interpolator::rows[power][pair] * (at[1 + pair] + earlier_sign * at[-pair]);
    }
    value = value * z + term;
  }
  return value;
}

void mix(const MixJob& job) {
  for (int frame = 0; frame < job.frames; ++frame) {
    const std::uint64_t position = job.position + job.steps.distance(frame);
    const double z = static_cast<std::uint32_t>(position) * 0x1p-32 - 0.5;
    const auto value = static_cast<float>(
        job.verbatim ? job.samples[frame]
                     : interpolate(job.samples + (position >> fraction_bits), z));
    const StereoGain gain = job.gain + job.gain_step * static_cast<float>(frame);
    if (job.out.right == nullptr) {
      job.out.left[frame] = value * gain.left;
    } else {
      job.out.left[frame] += value * gain.left;
      job.out.right[frame] += value * gain.right;
    }
  }
}

void add_filtered(const float* in, std::span<const float> taps, float* out, int count) {
  for (int i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < taps.size(); ++k) out[i] += in[i + k] * taps[k];
  }
}

float between(float from, float to, int frame, int frames) {
  return std::lerp(from, to, static_cast<float>(frame) / static_cast<float>(frames));
}

void add_scaled(const float* in, std::span<const Destination> destinations, int frames) {
  for (const Destination& to : destinations) {
    for (int i = 0; i < frames; ++i)
      to.out[i] += in[i] * between(to.gain_from, to.gain_to, i, frames);
  }
}

Level measure(const float* in, int frames) {
  Level level;
  for (const float sample : std::span{in, in + frames})
    level = {std::max(level.peak, std::abs(sample)), level.energy + sample * sample};
  return level;
}

void filter(std::span<FilterJob> jobs, int frames) {
  for (auto& [samples, from, to, state] : jobs) {
    for (int i = 0; i < frames; ++i) {
      const float g = between(from.tangent, to.tangent, i / wide * wide + wide / 2, frames);
      const float band = (state.band + g * (samples[i] - state.low)) / (1 + g * (g + to.damping));
      const float low = state.low + g * band;
      state = {2 * band - state.band, 2 * low - state.low};
      samples[i] = samples[i] * between(from.dry, to.dry, i, frames) +
                   band * between(from.band, to.band, i, frames) +
                   low * between(from.low, to.low, i, frames);
    }
  }
}

void add_weighted(std::span<const WeightedSignal* const> signals, float* out, int frames) {
  for (const WeightedSignal* signal : signals) {
    for (int i = 0; i < frames * wide; ++i) {
      out[i] += signal->samples[i / wide] *
                between(signal->from[i % wide], signal->to[i % wide], i / wide, frames);
    }
  }
}

void add_decimated_wide(const float* in, std::span<const float> taps, float* out, int frames) {
  for (std::ptrdiff_t i = 0; i < std::ptrdiff_t{frames} * wide; ++i) {
    for (std::ptrdiff_t k = 0; k < std::ssize(taps); ++k)
      out[i] += in[(i / wide * 2 + k) * wide + i % wide] * taps[k];
  }
}

void add_filtered_wide(const float* in, std::span<const float> taps, float* out, int frames) {
  for (std::ptrdiff_t i = 0; i < frames; ++i) add_filtered(in + wide * i, taps, out + i, 1);
}

}  // namespace

Kernels scalar_kernels() {
  return {.name = "scalar",
          .mix_any_step = mix,
          .mix_short_step = mix,
          .mix_verbatim = mix,
          .add_filtered = add_filtered,
          .add_scaled = add_scaled,
          .measure = measure,
          .filter = filter,
          .add_weighted = add_weighted,
          .add_decimated_wide = add_decimated_wide,
          .add_filtered_wide = add_filtered_wide};
}

}  // namespace earshot

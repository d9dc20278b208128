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
    const std::uint64_t position = job.position + frame * job.step;
    const double z = static_cast<std::uint32_t>(position) * 0x1p-32 - 0.5;
    const auto value = static_cast<float>(
        job.verbatim ? job.samples[frame]
                     : interpolate(job.samples + (position >> fraction_bits), z));
    const StereoGain gain = job.gain + job.gain_step * static_cast<float>(frame);
    job.out.left[frame] += value * gain.left;
    job.out.right[frame] += value * gain.right;
  }
}

void add_filtered(const float* in, std::span<const float> taps, float* out, int count) {
  for (int i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < taps.size(); ++k) out[i] += in[i + k] * taps[k];
  }
}

}  // namespace

Kernels scalar_kernels() {
  return {.name = "scalar",
          .mix_any_step = mix,
          .mix_short_step = mix,
          .mix_verbatim = mix,
          .add_filtered = add_filtered};
}

}  // namespace earshot

#include "performance/instruments/mono_fold.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "performance/instruments/energy.hpp"

namespace earshot {

float MonoFold::add(std::span<const float> left, std::span<const float> right) {
  constexpr float silence = 1e-12F;
  const float left_energy = energy_of(left);
  const float right_energy = energy_of(right);
  const float shared = dot_product(left, right);
  const float energy = left_energy + right_energy;

  const bool is_first = sign_ == 0 && energy > silence;
  if (is_first) {
    // Microphones that are out of phase would cancel in a sum.
    sign_ = shared < -0.1F * energy ? -1 : 1;
    pan_ = std::atan2(std::sqrt(right_energy), std::sqrt(left_energy)) * 4 /
               std::numbers::pi_v<float> -
           1;
  }
  const float from = gain_;
  // The limit keeps a brief phase cancellation from amplifying the remaining noise.
  if (energy > silence)
    gain_ = std::sqrt(energy / std::max(energy + 2 * sign_ * shared, energy / 4));
  const float first = is_first ? gain_ : from;
  const int count = static_cast<int>(left.size());
  const float step = (gain_ - first) / static_cast<float>(count);

  samples.resize(samples.size() + count);
  float* const out = samples.data() + samples.size() - count;
  const float sign = sign_;
  for (int i = 0; i < count; ++i)
    out[i] = (left[i] + sign * right[i]) * (first + step * static_cast<float>(i));
  return std::sqrt(energy / static_cast<float>(count));
}

}  // namespace earshot

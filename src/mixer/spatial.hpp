#pragma once

#include <algorithm>
#include <cmath>

#include "earshot/geometry.hpp"
#include "earshot/sound.hpp"
#include "mixer/kernels.hpp"

namespace earshot {

/// The listener, in metres.
struct Ears {
  Vec3 at;
  Vec3 right{1, 0, 0};  ///< Of length 1.
};

/// A sound is at full level within `min_distance` and silent from `range`, which is farther. In
/// metres.
struct Falloff {
  float min_distance = 1, range = 100;
};

[[nodiscard]] inline float distance_gain(float distance, Falloff falloff, DistanceCurve curve) {
  if (distance >= falloff.range) return 0;
  if (distance <= falloff.min_distance) return 1;
  const float left = (falloff.range - distance) / (falloff.range - falloff.min_distance);
  if (curve == DistanceCurve::linear) return left;
  const float edge = std::min(4 * left, 1.0F);
  return falloff.min_distance / distance * edge * edge * (3 - 2 * edge);
}

[[nodiscard]] inline StereoGain place(Vec3 at, Falloff falloff, const Ears& ears,
                                      DistanceCurve curve, PanLaw law) {
  const Vec3 offset = at - ears.at;
  const float distance = length(offset);
  const float gain = distance_gain(distance, falloff, curve);
  if (gain == 0) return {};
  // A sound that passes through the head moves across it instead of flipping sides.
  constexpr float head_radius = 0.15F;
  const float side = dot(offset, ears.right) / std::max(distance, head_radius);
  const float right = std::clamp((1 + side) / 2, 0.0F, 1.0F);
  if (law == PanLaw::linear) return StereoGain{1 - right, right} * gain;
  return StereoGain{std::sqrt(1 - right), std::sqrt(right)} * gain;
}

}  // namespace earshot

#pragma once

#include <algorithm>
#include <cmath>

#include "earshot/geometry.hpp"
#include "earshot/sound.hpp"
#include "mixer/kernels/kernels.hpp"

namespace earshot {

/// The listener, in metres.
struct ListenerPose {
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

/// How a listener hears a position.
struct Heading {
  float distance = 0, gain = 0;
  float side = 0;  ///< From -1 on the left to 1 on the right.
};

/// Within `radius` of the listener, a sound moves across the head instead of flipping sides.
[[nodiscard]] inline Heading locate(Vec3 at, Falloff falloff, const ListenerPose& listener,
                                    DistanceCurve curve, float radius) {
  const Vec3 offset = at - listener.at;
  const float distance = length(offset);
  const float gain = distance_gain(distance, falloff, curve);
  if (gain == 0) return {distance};
  return {distance, gain,
          std::clamp(dot(offset, listener.right) / std::max(distance, radius), -1.0F, 1.0F)};
}

[[nodiscard]] inline StereoGain place(Vec3 at, Falloff falloff, const ListenerPose& listener,
                                      DistanceCurve curve, PanLaw law) {
  constexpr float head_radius = 0.15F;
  const auto [distance, gain, side] = locate(at, falloff, listener, curve, head_radius);
  if (gain == 0) return {};
  const float right = (1 + side) / 2;
  if (law == PanLaw::linear) return StereoGain{1 - right, right} * gain;
  return StereoGain{std::sqrt(1 - right), std::sqrt(right)} * gain;
}

}  // namespace earshot

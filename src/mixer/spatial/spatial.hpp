#pragma once

#include <algorithm>
#include <cmath>

#include "earshot/effects.hpp"
#include "mixer/kernels/kernels.hpp"

namespace earshot {

/// The listener, in metres.
struct ListenerPose {
  Vec3 at;
  Vec3 right{1, 0, 0}, ahead{0, 1, 0}, up{0, 0, 1};  ///< Of length 1, and at right angles.
};

/// One listener, or a few for split screen.
struct Listeners {
  std::array<ListenerPose, max_listeners> poses{};
  std::size_t count = 1;

  [[nodiscard]] std::size_t index_of_nearest(Vec3 at) const {
    const auto distance = [at](const ListenerPose& pose) {
      return dot(pose.at - at, pose.at - at);
    };
    return std::ranges::min_element(poses.begin(), poses.begin() + count, {}, distance) -
           poses.begin();
  }
  [[nodiscard]] const ListenerPose& nearest(Vec3 at) const { return poses[index_of_nearest(at)]; }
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
struct Location {
  /// To the listener's right, ahead and up. Inside the head it is shorter than 1.
  Vec3 direction;
  float distance = 0, gain = 0;
};

/// Within this many metres, a sound moves through the head instead of flipping sides.
inline constexpr float head_radius = 0.15F;

[[nodiscard]] inline Location locate(Vec3 at, Falloff falloff, const ListenerPose& listener,
                                     DistanceCurve curve, float radius = head_radius) {
  const Vec3 offset = at - listener.at;
  const float distance = length(offset);
  const Vec3 turned{dot(offset, listener.right), dot(offset, listener.ahead),
                    dot(offset, listener.up)};
  return {turned * (1 / std::max(distance, radius)), distance,
          distance_gain(distance, falloff, curve)};
}

/// `side` is from -1 on the left to 1 on the right.
[[nodiscard]] inline StereoGain pan_in_stereo(float side, PanLaw law) {
  const float right = (1 + std::clamp(side, -1.0F, 1.0F)) / 2;
  if (law == PanLaw::linear) return {1 - right, right};
  return {std::sqrt(1 - right), std::sqrt(right)};
}

/// The reverb's share of a sound whose direct path has this gain. It falls by half as many dB, so a
/// far sound is wetter.
[[nodiscard]] inline float reverb_gain(float direct) { return std::sqrt(direct); }

/// The cutoff of the two-pole filter that is most like so many metres of air. At 20 degrees and 50%
/// humidity, air takes 0.1 dB a metre at 8 kHz, and that grows with the square of the frequency.
[[nodiscard]] inline float air_cutoff(float metres) {
  return 42'800 / std::sqrt(std::clamp(metres, 1.0F, 1e5F));
}

}  // namespace earshot

#pragma once

#include "core/space.hpp"
#include "mixer/spatial/spatial.hpp"

namespace earshot {

/// A sound is at full level within `inner` of its direction, and at `outer_gain` beyond `outer`.
/// In radians.
struct ConeShape {
  float inner = 0, outer = 0, outer_gain = 1;

  /// `direction` must have length 1. `to_listener` may have any length.
  [[nodiscard]] float gain(Vec3 direction, Vec3 to_listener) const {
    const float distance = length(to_listener);
    if (distance == 0) return 1;
    const float angle = std::acos(std::clamp(dot(direction, to_listener) / distance, -1.0F, 1.0F));
    if (angle <= inner) return 1;
    return angle >= outer ? outer_gain
                          : std::lerp(1.0F, outer_gain, (angle - inner) / (outer - inner));
  }
};

/// Finds the Doppler shift from how a distance changes, so hosts need not supply velocities.
class DopplerTracker {
 public:
  /// Takes the distance at each block in turn, and returns the factor on the pitch.
  [[nodiscard]] float follow(float distance, float block_seconds, float scale) {
    // Positions change once per game frame. Two smoothing stages turn those steps into a speed.
    constexpr float smoothing_seconds = 0.04F;
    constexpr float teleport = 20;
    if (std::abs(distance - last_) > teleport)
      behind_ = farther_behind_ = 0;
    else
      behind_ += distance - last_;
    last_ = distance;

    const float share = block_seconds / (block_seconds + smoothing_seconds);
    const float first_step = behind_ * share;
    behind_ -= first_step;
    farther_behind_ += first_step;
    const float step = farther_behind_ * share;
    farther_behind_ -= step;
    if (std::abs(behind_) + std::abs(farther_behind_) < 1e-5F) behind_ = farther_behind_ = 0;
    return 1 / (1 + std::clamp(scale * step / block_seconds / speed_of_sound, -0.5F, 1.0F));
  }

  /// Call when the distance jumps, so that the jump causes no Doppler shift.
  void reset() { last_ = -1e9F; }

 private:
  float last_ = -1e9F;
  float behind_ = 0, farther_behind_ = 0;  // How far each stage trails the one before it.
};

}  // namespace earshot

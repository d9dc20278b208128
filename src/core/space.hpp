#pragma once

#include <optional>

#include "earshot/geometry.hpp"
#include "earshot/result.hpp"

namespace earshot {

inline constexpr float speed_of_sound = 343;  ///< In metres a second.
/// When sounds of one priority compete for voices or bytes, dialogue counts as this much louder.
inline constexpr float dialogue_favour = 100;
/// The minimum range of a sound, in metres.
inline constexpr float shortest_range = 0.01F;

/// No position is farther than this from the origin along any axis, in metres.
inline constexpr float world_radius = 1e7F;

[[nodiscard]] inline bool is_in_world(Vec3 at) {
  return std::abs(at.x) <= world_radius && std::abs(at.y) <= world_radius &&
         std::abs(at.z) <= world_radius;
}

/// Converts from the host's space to Earshot's: metres, x to the right, y ahead and z up.
class SpaceConverter {
 public:
  [[nodiscard]] static Result<SpaceConverter> create(const Space& space) {
    const auto is_axis = [](Vec3 axis, Vec3 other) {
      return std::abs(length(axis) - 1) < 1e-3F && std::abs(dot(axis, other)) < 1e-3F;
    };
    if (!(space.units_per_metre >= 1e-6F && space.units_per_metre <= 1e6F)) {
      return fail(Errc::bad_argument, "Space::units_per_metre must be from 1e-6 to 1e6");
    }
    if (!is_axis(space.right, space.ahead) || !is_axis(space.ahead, space.up) ||
        !is_axis(space.up, space.right)) {
      return fail(Errc::bad_argument,
                  "Space::right, ahead and up must be of length 1 and at right angles");
    }
    return SpaceConverter{space};
  }

  [[nodiscard]] Vec3 direction(Vec3 v) const {
    return {dot(v, space_.right), dot(v, space_.ahead), dot(v, space_.up)};
  }
  [[nodiscard]] Vec3 position(Vec3 v) const { return direction(v) * metres_per_unit_; }
  /// Empty for a position that is not finite or is outside the world.
  [[nodiscard]] std::optional<Vec3> place(Vec3 v) const {
    const Vec3 at = position(v);
    return is_in_world(at) ? std::optional{at} : std::nullopt;
  }
  /// Converts from Earshot's space to the host's.
  [[nodiscard]] Vec3 host_position(Vec3 at) const {
    return (space_.right * at.x + space_.ahead * at.y + space_.up * at.z) * space_.units_per_metre;
  }
  [[nodiscard]] float distance(float units) const { return units * metres_per_unit_; }

 private:
  explicit SpaceConverter(const Space& space)
      : space_{space}, metres_per_unit_{1 / space.units_per_metre} {}

  Space space_;
  float metres_per_unit_;
};

}  // namespace earshot

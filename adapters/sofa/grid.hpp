#pragma once

#include <span>
#include <vector>

#include "earshot/geometry.hpp"

namespace earshot::sofa {

/// Azimuth turns right from straight ahead.
[[nodiscard]] Vec3 to_direction(double azimuth_degrees, double elevation_degrees);

/// The directions of a table, and the measurements that stand for them.
struct Grid {
  struct Ring {
    float elevation_degrees = 0;
    int count = 0;
  };
  /// A measurement that is the nearest one to some of the points.
  struct Source {
    std::size_t index = 0;
    float area = 0;  ///< Its share of the measured part of the sphere.
  };

  std::vector<Ring> rings;
  std::vector<Vec3> points;  ///< Ring after ring.
  std::vector<Source> sources;
};

/// Follows the measured rings, if there are any, so that interpolating does not blur them.
[[nodiscard]] Grid make_grid(std::span<const Vec3> measured);

}  // namespace earshot::sofa

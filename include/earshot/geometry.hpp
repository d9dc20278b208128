#pragma once

#include <cmath>
#include <cstdint>

namespace earshot {

/// A position or a direction.
struct Vec3 {
  float x = 0, y = 0, z = 0;
  bool operator==(const Vec3&) const = default;
};

/// Returns the sum of two vectors.
constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
/// Returns the difference of two vectors.
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
/// Returns the vector scaled by `k`.
constexpr Vec3 operator*(Vec3 v, float k) { return {v.x * k, v.y * k, v.z * k}; }
/// Returns the dot product.
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
/// Returns the cross product.
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// Returns the Euclidean length.
inline float length(Vec3 v) { return std::sqrt(dot(v, v)); }

/// The host's axes and units, which every position and distance in the API uses. The default is
/// metres, with x to the right, y ahead and z up.
///
/// `right`, `ahead` and `up` are the directions of a listener who has not turned. They must have
/// length 1 and be at right angles to each other.
struct Space {
  float units_per_metre = 1;  ///< From 1e-6 to 1e6.
  Vec3 right{1, 0, 0};
  Vec3 ahead{0, 1, 0};
  Vec3 up{0, 0, 1};
};

}  // namespace earshot

#pragma once

#include <cmath>
#include <cstdint>

namespace earshot {

struct Vec3 {
  float x = 0, y = 0, z = 0;
  bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 v, float k) { return {v.x * k, v.y * k, v.z * k}; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vec3 v) { return std::sqrt(dot(v, v)); }

/// The host's axes and units. Every place and distance in the API is in these.
/// The default is metres, with x to the right, y ahead and z up.
struct Space {
  float units_per_metre = 1;
  Vec3 right{1, 0, 0};  ///< Where these three point for a listener who has not turned.
  Vec3 ahead{0, 1, 0};
  Vec3 up{0, 0, 1};
};

}  // namespace earshot

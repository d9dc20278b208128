#pragma once

#include "earshot/geometry.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// Movement in a straight line, with rest before and after.
struct Glide {
  Vec3 from, to;
  Time depart{0}, arrive{0};

  [[nodiscard]] static Glide resting(Vec3 at, Time since) { return {at, at, since, since}; }

  [[nodiscard]] Vec3 at(Time time) const {
    if (time >= arrive) return to;
    if (time <= depart) return from;
    const auto passed = static_cast<float>((time - depart).count());
    return from + (to - from) * (passed / static_cast<float>((arrive - depart).count()));
  }
};

}  // namespace earshot

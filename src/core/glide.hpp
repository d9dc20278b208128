#pragma once

#include "core/space.hpp"
#include "earshot/geometry.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// Movement in a straight line, with rest before and after.
struct Glide {
  Vec3 from, to;
  Time depart{0}, arrive{0};

  [[nodiscard]] static Glide resting(Vec3 at, Time since) { return {at, at, since, since}; }

  /// From where this path was at `before` to `place` at `now`. A move faster than sound counts as a
  /// teleport, and must not be heard flying past on the way.
  [[nodiscard]] Glide step_to(Vec3 place, Time before, Time now) const {
    const float reach = speed_of_sound * std::chrono::duration<float>{now - before}.count();
    return length(place - at(before)) > reach ? resting(place, now)
                                              : Glide{at(before), place, before, now};
  }

  [[nodiscard]] Vec3 at(Time time) const {
    if (time >= arrive) return to;
    if (time <= depart) return from;
    const auto passed = static_cast<float>((time - depart).count());
    return from + (to - from) * (passed / static_cast<float>((arrive - depart).count()));
  }
};

}  // namespace earshot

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

  /// Whether `place` at `now` cannot be reached at the speed of sound from this path at `before`.
  [[nodiscard]] bool is_teleport(Vec3 place, Time before, Time now) const {
    return length(place - at(before)) >
           speed_of_sound * std::chrono::duration<float>{now - before}.count();
  }

  /// From where this path was at `before` to `place` at `now`. A jump must not be heard flying past
  /// on the way.
  [[nodiscard]] Glide step_to(Vec3 place, Time before, Time now, bool jumps) const {
    return jumps ? resting(place, now) : Glide{at(before), place, before, now};
  }

  [[nodiscard]] Vec3 at(Time time) const {
    if (time >= arrive) return to;
    if (time <= depart) return from;
    const auto passed = static_cast<float>((time - depart).count());
    return from + (to - from) * (passed / static_cast<float>((arrive - depart).count()));
  }
};

}  // namespace earshot

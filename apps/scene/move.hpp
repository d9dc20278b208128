#pragma once

#include <algorithm>

#include "earshot/time.hpp"

namespace earshot::apps {

/// A value that is interpolated linearly between two times.
template <class T>
struct Move {
  T from{}, to{};
  Time depart{0}, arrive{0};

  [[nodiscard]] T at(Time time) const {
    if (time >= arrive) return to;
    const auto passed = static_cast<float>(std::max(time - depart, Time{0}).count());
    return from +
           (to - from) * (passed / static_cast<float>(std::max(arrive - depart, Time{1}).count()));
  }
  [[nodiscard]] Move then(T next, Time now, Time duration) const {
    return {at(now), next, now, now + duration};
  }
  bool operator==(const Move&) const = default;
};

}  // namespace earshot::apps

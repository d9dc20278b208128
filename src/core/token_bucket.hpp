#pragma once

#include <algorithm>
#include <optional>

#include "earshot/time.hpp"

namespace earshot {

/// Holds spending to a steady rate, with room for a burst. It starts full.
class TokenBucket {
 public:
  TokenBucket(double per_second, double burst)
      : per_second_{per_second}, burst_{burst}, level_{burst} {}

  /// Returns false, and consumes nothing, if there are too few tokens.
  [[nodiscard]] bool try_consume(double amount, Time now) {
    if (fullness(now) * burst_ < amount) return false;
    level_ -= amount;
    return true;
  }
  /// The share of the burst that is available, from 0 to 1.
  [[nodiscard]] double fullness(Time now) {
    const Time last = filled_.value_or(now);
    filled_ = std::max(now, last);
    level_ = std::min(level_ + Seconds{*filled_ - last}.count() * per_second_, burst_);
    return level_ / burst_;
  }

 private:
  double per_second_, burst_, level_;
  std::optional<Time> filled_;
};

}  // namespace earshot

#pragma once

#include "earshot/time.hpp"

namespace earshot {

/// Paces work that is done at most once in each interval.
class IntervalTimer {
 public:
  explicit IntervalTimer(Time interval) : interval_{interval} {}

  [[nodiscard]] bool try_begin(Time now) {
    if (now < next_) return false;
    next_ = now + interval_;
    return true;
  }

 private:
  Time interval_, next_ = Time::min();
};

}  // namespace earshot

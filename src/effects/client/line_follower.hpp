#pragma once

#include <cmath>
#include <utility>

#include "core/value_line.hpp"

namespace earshot {

/// Keeps one of the mixer's values on a line that the server drew. The mixer only glides from where
/// it is, so joining a line late takes two glides: a quick one onto the line, and one along it.
class LineFollower {
 public:
  explicit LineFollower(double value = 0) : course_{ValueLine::level(value)} {}

  /// What the mixer was last told.
  [[nodiscard]] const ValueLine& course() const { return course_; }
  /// How much of the course's glide is left.
  [[nodiscard]] std::int64_t frames_left(Time now, int rate) const {
    return course_.end > now ? to_frames(course_.end - now, rate) : 0;
  }
  /// When `follow` must be called again, even if the line has not changed.
  [[nodiscard]] Time next_turn() const { return next_turn_; }
  [[nodiscard]] bool has_turn() const { return next_turn_ != Time::max(); }

  /// Returns whether there is a new course to tell the mixer.
  [[nodiscard]] bool follow(const ValueLine& line, Time now) {
    constexpr Time joining = std::chrono::milliseconds{20};
    constexpr Time longest = std::chrono::seconds{30};  // The mixer cannot time a glide of hours.
    const bool is_turn = now >= std::exchange(next_turn_, Time::max());
    if (now >= line.end) return hold(line.to, now);
    if (now < line.begin) {
      next_turn_ = line.begin;
      return hold(line.from, now);
    }
    // Being behind the line by about one frame of the game is usual, and cannot be heard.
    const double present = course_.at(now);
    const double slack = std::abs(line.to - line.from) * (joining / Seconds{line.end - line.begin});
    const bool joins =
        !is_turn && std::abs(present - line.at(now)) > slack && line.end > now + joining;
    const Time end = joins ? now + joining : std::min(line.end, now + longest);
    if (end < line.end) next_turn_ = end;
    if (course_.end == end && course_.to == line.at(end)) return false;
    course_ = {present, line.at(end), now, end};
    return true;
  }

 private:
  [[nodiscard]] bool hold(double value, Time now) {
    if (course_.to == value && course_.end <= now) return false;
    course_ = ValueLine::level(value);
    return true;
  }

  ValueLine course_;
  Time next_turn_ = Time::max();
};

}  // namespace earshot

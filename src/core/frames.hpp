#pragma once

#include <compare>
#include <cstdint>

#include "earshot/time.hpp"

namespace earshot {

/// A position on one clock that counts frames. The distance between two is a plain count.
template <class Clock>
struct Frame {
  std::int64_t index = 0;

  [[nodiscard]] static constexpr Frame at(Time time, int rate) { return {to_frames(time, rate)}; }
  [[nodiscard]] constexpr Time time(int rate) const { return to_time(index, rate); }
  explicit constexpr operator double() const { return static_cast<double>(index); }

  auto operator<=>(const Frame&) const = default;
  friend constexpr Frame operator+(Frame frame, std::int64_t count) {
    return {frame.index + count};
  }
  friend constexpr Frame operator-(Frame frame, std::int64_t count) {
    return {frame.index - count};
  }
  friend constexpr std::int64_t operator-(Frame a, Frame b) { return a.index - b.index; }
};

/// Counts the frames that the client has rendered.
using OutputFrame = Frame<struct OutputClock>;
/// The server's time, at the output's rate. The playout clock shifts it against the output.
using TimelineFrame = Frame<struct TimelineClock>;
/// A position in a file, at the file's own rate.
using FileFrame = Frame<struct FileClock>;

}  // namespace earshot

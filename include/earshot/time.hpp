#pragma once

#include <chrono>
#include <cstdint>

namespace earshot {

/// A point in time or a duration, in microseconds. The host chooses the zero. The count has 64
/// bits, so it does not wrap.
using Time = std::chrono::microseconds;
/// A time in a song, which whole microseconds cannot represent exactly.
using Seconds = std::chrono::duration<double>;

/// Converts a time to the nearest frame, at `rate` frames a second. Any thread may call it.
[[nodiscard]] constexpr std::int64_t to_frames(Time time, int rate) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  return seconds.count() * rate + ((time - seconds).count() * rate + 500'000) / 1'000'000;
}

/// Converts frames to the nearest microsecond, at `rate` frames a second. `rate` must be above 0.
/// Any thread may call it.
[[nodiscard]] constexpr Time to_time(std::int64_t frames, int rate) {
  const std::int64_t rest = frames % rate * 1'000'000;
  return Time{frames / rate * 1'000'000 + (rest + (rest < 0 ? -rate : rate) / 2) / rate};
}

}  // namespace earshot

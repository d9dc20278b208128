#pragma once

#include <chrono>
#include <cstdint>

namespace earshot {

/// A moment or a duration. The host picks the zero; 64 bits do not wrap.
using Time = std::chrono::microseconds;
/// A song's times, which a whole number of microseconds cannot hold exactly.
using Seconds = std::chrono::duration<double>;

/// The frame nearest to `time` at `rate` frames a second. Any thread.
[[nodiscard]] constexpr std::int64_t to_frames(Time time, int rate) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  return seconds.count() * rate + ((time - seconds).count() * rate + 500'000) / 1'000'000;
}

/// How long `frames` last at `rate` frames a second, to the nearest microsecond. Any thread.
[[nodiscard]] constexpr Time to_time(std::int64_t frames, int rate) {
  const std::int64_t rest = frames % rate * 1'000'000;
  return Time{frames / rate * 1'000'000 + (rest + (rest < 0 ? -rate : rate) / 2) / rate};
}

}  // namespace earshot

#pragma once

#include <fmt/format.h>

#include <chrono>
#include <string>

#include "earshot/time.hpp"

namespace earshot::apps {

[[nodiscard]] inline Time machine_time() {
  return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

/// Formats a time as `m:ss.s`.
[[nodiscard]] inline std::string format_time(Time time) {
  const auto tenths =
      std::chrono::round<std::chrono::duration<std::int64_t, std::deci>>(time).count();
  return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

}  // namespace earshot::apps

#pragma once

// Measuring when short sounds are heard.

#include "support/game.hpp"

namespace earshot::test {

/// The frames at which clicks begin.
inline std::vector<std::ptrdiff_t> clicks(View signal) {
  std::vector<std::ptrdiff_t> found;
  for (std::ptrdiff_t at = onset(signal, 0.1); at < std::ssize(signal);
       at += onset(signal.subspan(at), 0.1)) {
    found.push_back(at);
    at = std::min(at + 100, std::ssize(signal));
  }
  return found;
}

inline Blob click_wav() { return float_wav(Signal(24, 0.5)); }

/// How long after `played` a click is heard, by the true clock. An hour if it is not, in `within`.
inline Time click_delay(const Player& player, Time played, Time within) {
  const auto heard = clicks(player.left_by_the_clock(played, played + within));
  return heard.empty() ? 1h : to_time(heard.front(), 48'000);
}

inline double in_ms(Time time) { return Seconds{time}.count() * 1000; }

}  // namespace earshot::test

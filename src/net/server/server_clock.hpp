#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "net/link_messages.hpp"

namespace earshot {

/// Turns the host's times into the server's own, which never go back, and measures the tick.
class ServerClock {
 public:
  /// Moves to the host's time.
  void advance(Time host_time) {
    // A smaller step back is jitter in the host's clock, and waiting it out loses no sound.
    constexpr Time wobble = std::chrono::milliseconds{100};
    // A longer interval is a pause, and does not count as a tick.
    constexpr Time longest_tick = std::chrono::milliseconds{250};
    Time time = from_host(host_time);
    if (now_ && time < *now_ - wobble) {
      time = protocol::to_moment(*now_ + std::max(tick_, Time{1000}));
      setting_ = {time, time - protocol::to_moment(host_time)};
    }
    if (now_ && time > *now_ && time - *now_ <= longest_tick) note_interval(time - *now_);
    now_ = std::max(time, now_.value_or(time));
  }

  /// Empty until the first update.
  [[nodiscard]] std::optional<Time> now() const { return now_; }
  [[nodiscard]] const protocol::ClockSet& setting() const { return setting_; }
  [[nodiscard]] Time to_host(Time time) const { return time - setting_.ahead; }
  /// The server time of an arrival between updates, when the host's clock may have just gone back.
  [[nodiscard]] Time arrival(Time host_time) const {
    const Time time = from_host(host_time);
    return now_ && time < *now_ - std::chrono::seconds{1} ? *now_ : time;
  }
  /// The median of the last intervals between updates. 0 until there has been one.
  [[nodiscard]] Time tick() const { return tick_; }

 private:
  [[nodiscard]] Time from_host(Time host_time) const {
    return protocol::to_moment(protocol::to_moment(host_time) + setting_.ahead);
  }

  void note_interval(Time interval) {
    intervals_[count_++ % intervals_.size()] = interval;
    auto sorted = intervals_;
    const auto known = std::span{sorted}.first(std::min(count_, sorted.size()));
    std::ranges::sort(known);
    tick_ = known[(known.size() - 1) / 2];
  }

  std::optional<Time> now_;
  protocol::ClockSet setting_;
  std::array<Time, 15> intervals_{};
  std::size_t count_ = 0;
  Time tick_{0};
};

}  // namespace earshot

#pragma once

#include <array>
#include <optional>
#include <vector>

#include "net/link_messages.hpp"

namespace earshot {

/// Estimates what the server's clock says at this moment, as its *lead* over the output's time.
///
/// A packet's own lead, plus half of its round trip, is such an estimate, and the fastest round
/// trip gives the best. That estimate stays valid when the link slows, so none newer is needed.
class ServerTime {
 public:
  void note_packet(protocol::Sequence sequence, Time sent) { batch_.push_back({sequence, sent}); }
  /// `packet` is the packet that reported the round trip.
  void note_round_trip(protocol::Sequence packet, const protocol::LinkMeasured::RoundTrip& trip) {
    const auto back = static_cast<std::uint8_t>(packet - trip.packet);
    measured_ = {packet - back, trip.length};
  }

  /// Takes in what was noted since the last call.
  void update(Time output) {
    for (const auto& [sequence, sent] : batch_) {
      leads_[sequence % leads_.size()] = {sequence, sent - output};
      fastest_lead_ = std::max(fastest_lead_, sent - output);
    }
    batch_.clear();
    if (const auto measured = std::exchange(measured_, std::nullopt)) handle(*measured, output);
  }

  /// Requires that a packet has been noted, and `update` called since.
  [[nodiscard]] Time lead() const { return fastest_lead_ + best_trip_.value_or(Time{0}) / 2; }
  [[nodiscard]] Time latest_round_trip() const { return latest_trip_; }

 private:
  struct Timed {
    protocol::Sequence sequence = 0;
    Time time{0};
  };

  void handle(Timed trip, Time output) {
    // The two clocks drift apart, so an old estimate counts as if it were a little slower.
    constexpr int ageing_divisor = 500;
    constexpr Time longest_age = std::chrono::seconds{60}, rounding = std::chrono::milliseconds{10};
    const Timed timed = leads_[trip.sequence % leads_.size()];
    if (timed.sequence != trip.sequence) return;
    latest_trip_ = trip.time;
    const Time age = output - best_at_;
    // No packet takes longer than its round trip, unless the server's clock has stood still.
    const bool is_disproved = lead() > timed.time + trip.time + rounding;
    if (best_trip_ && trip.time > *best_trip_ + age / ageing_divisor && age < longest_age &&
        !is_disproved)
      return;
    best_trip_ = trip.time;
    best_at_ = output;
    fastest_lead_ = timed.time;
    for (const Timed& later : leads_) {
      if (later.sequence > trip.sequence) fastest_lead_ = std::max(fastest_lead_, later.time);
    }
  }

  std::vector<Timed> batch_;
  std::optional<Timed> measured_;
  std::array<Timed, protocol::history> leads_{};
  Time fastest_lead_ = Time::min();  // Since the packet of the best round trip.
  std::optional<Time> best_trip_;
  Time best_at_{0}, latest_trip_{0};
};

/// Converts between the times in packets, which never go back, and the host's own.
class HostClock {
 public:
  void handle(const protocol::ClockSet& setting) {
    if (setting.ahead > current_.ahead) previous_ahead_ = std::exchange(current_, setting).ahead;
  }

  [[nodiscard]] Time ahead() const { return current_.ahead; }
  [[nodiscard]] Time to_host(Time time) const {
    return time - (time >= current_.since ? current_.ahead : previous_ahead_);
  }
  /// A time far past `newest` is from before the host's clock went back.
  [[nodiscard]] Time from_host(Time time, std::optional<Time> newest) const {
    const bool is_old = newest && time + current_.ahead > *newest + std::chrono::seconds{1};
    return protocol::to_moment(time + (is_old ? previous_ahead_ : current_.ahead));
  }

 private:
  protocol::ClockSet current_;
  Time previous_ahead_{0};
};

}  // namespace earshot

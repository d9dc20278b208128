#pragma once

#include <algorithm>

#include "server/connection.hpp"

namespace earshot {

/// The tries at getting one message to a client.
class Attempts {
 public:
  enum class Due : std::uint8_t {
    no,
    spare,   ///< A copy in case the last was lost, before a receipt could say so.
    needed,  ///< It is new, or its receipt is overdue.
  };

  [[nodiscard]] bool arrived(const Connection& connection) const {
    return std::any_of(carriers_.begin(), carriers_.begin() + std::min(count_, remembered),
                       [&](protocol::Sequence carrier) { return connection.has_arrived(carrier); });
  }
  [[nodiscard]] bool was_sent() const { return count_ > 0; }
  [[nodiscard]] std::size_t count() const { return count_; }

  /// A message that `starts_sound` is no use if it is late, so it gets a spare copy even on a clean
  /// link. That copy goes with the next packet that is sent anyway, or else alone: a little later,
  /// or at once if the link has lost packets lately.
  [[nodiscard]] Due due(const Connection& connection, Time now, bool starts_sound = false,
                        bool has_packet = false) const {
    // Spaced out, so that one burst of loss does not take every copy.
    constexpr Time least_gap = std::chrono::milliseconds{15};
    constexpr Time longest_gap = std::chrono::milliseconds{60};
    const Time waited = now - last_;
    if (count_ == 0 || waited >= connection.resend_after()) return Due::needed;
    if (waited < least_gap || count_ > lossy_copies) return Due::no;
    if (connection.is_lossy()) return Due::spare;
    const bool goes_early =
        (has_packet || connection.was_lossy_lately()) && connection.round_trip() > longest_gap;
    return starts_sound && count_ == 1 && (goes_early || waited >= longest_gap) ? Due::spare
                                                                                : Due::no;
  }

  void sent(protocol::Sequence carrier, Time now) {
    carriers_[count_++ % remembered] = carrier;
    last_ = now;
  }

 private:
  static constexpr std::size_t lossy_copies = 2, remembered = 4;
  std::array<protocol::Sequence, remembered> carriers_{};
  std::size_t count_ = 0;
  Time last_{0};
};

/// A message of which only the latest value matters. The client starts with the default one.
template <class Message>
class LatestMessage {
 public:
  explicit LatestMessage(const Message& usual = {}) : message_{usual} {}

  void set(const Message& message) {
    if (std::exchange(message_, message) != message) attempts_.emplace();
  }
  void send(Connection& connection, Time now) {
    if (!attempts_) return;
    if (attempts_->arrived(connection)) {
      attempts_.reset();
    } else if (attempts_->due(connection, now) != Attempts::Due::no) {
      if (const auto carrier = connection.add(message_)) attempts_->sent(*carrier, now);
    }
  }

 private:
  Message message_;
  std::optional<Attempts> attempts_;  // Until it has arrived.
};

}  // namespace earshot

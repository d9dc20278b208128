#pragma once

#include <algorithm>

#include "server/connection.hpp"

namespace earshot {

/// The tries at getting one message to a client.
class Attempts {
 public:
  [[nodiscard]] bool arrived(const Connection& connection) const {
    return std::any_of(carriers_.begin(), carriers_.begin() + std::min(count_, remembered),
                       [&](protocol::Sequence carrier) { return connection.has_arrived(carrier); });
  }

  [[nodiscard]] bool is_due(const Connection& connection, Time now) const {
    if (count_ == 0) return true;
    // Spaced out, so that one burst of loss does not take every copy.
    constexpr Time eager_gap = std::chrono::milliseconds{15};
    const bool eager = count_ <= eager_repeats && connection.is_lossy();
    return now - last_ >= (eager ? eager_gap : connection.resend_after());
  }

  void sent(protocol::Sequence carrier, Time now) {
    carriers_[count_++ % remembered] = carrier;
    last_ = now;
  }

 private:
  static constexpr std::size_t eager_repeats = 2, remembered = 4;
  std::array<protocol::Sequence, remembered> carriers_{};
  std::size_t count_ = 0;
  Time last_{0};
};

}  // namespace earshot

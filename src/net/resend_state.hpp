#pragma once

#include "earshot/time.hpp"

namespace earshot {

struct ResendPolicy {
  Time timeout{0};  ///< After this long with no acknowledgement, a message is sent again.
  /// Copies sent `spare_gap` apart without waiting for the timeout, in case the first is lost.
  int spare_copies = 0;
  Time spare_gap{0};
  bool spares_every_resend = false;  ///< Otherwise only the first try has spare copies.
};

/// When an unacknowledged message is next due to be sent, on any channel.
class ResendState {
 public:
  enum class Due : std::uint8_t {
    no,
    spare,
    needed,  ///< The message is new, or its acknowledgement is overdue.
  };

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] bool was_sent() const { return count_ > 0; }
  [[nodiscard]] Time next_due(const ResendPolicy& policy) const {
    if (count_ == 0) return Time::min();
    const int in_burst =
        policy.spares_every_resend ? (count_ - 1) % (policy.spare_copies + 1) : count_ - 1;
    const bool has_spare = in_burst < policy.spare_copies && policy.spare_gap < policy.timeout;
    return last_sent_ + (has_spare ? policy.spare_gap : policy.timeout);
  }
  [[nodiscard]] Due due(const ResendPolicy& policy, Time now) const {
    if (now < next_due(policy)) return Due::no;
    return count_ == 0 || now - last_sent_ >= policy.timeout ? Due::needed : Due::spare;
  }
  void note_sent(Time now) {
    ++count_;
    last_sent_ = now;
  }

 private:
  Time last_sent_{0};
  int count_ = 0;
};

}  // namespace earshot

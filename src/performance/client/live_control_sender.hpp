#pragma once

#include <map>

#include "core/token_bucket.hpp"
#include "performance/messages.hpp"

namespace earshot {

/// Paces a live player's controls within the budget that they share with the notes. A control that
/// has to wait is sent with its latest level only.
class LiveControlSender {
 public:
  using Changes = std::vector<protocol::LiveControls::Change>;

  /// Notes the layer's levels at this time.
  void set(int layer, const Controls& controls, Time now);
  /// The changes to send now, which have been paid for from `bytes`. Before a note, they do not
  /// wait for their turn.
  [[nodiscard]] Changes take_due(TokenBucket& bytes, const PerformanceBudget& budget, Time now,
                                 bool before_note);

 private:
  struct Level {
    int wanted, sent;
    std::uint32_t serial = 0;
  };

  std::map<std::pair<int, song::Control>, Level> levels_;  // By layer and control.
  std::uint32_t serial_ = 0;
  Time next_turn_ = Time::min(), next_trickle_ = Time::min();
};

}  // namespace earshot

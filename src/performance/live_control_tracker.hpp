#pragma once

#include <map>

#include "performance/messages.hpp"

namespace earshot::protocol {

/// The latest level of each of one performer's live controls, whose changes may come in any order.
class LiveControlTracker {
 public:
  /// How many controls may be away from rest at once. A change of any further one is ignored.
  static constexpr std::size_t most_controls = 256;

  /// Records the changes, and returns the message without those that are stale or ignored.
  [[nodiscard]] LiveControls accept(LiveControls message);
  /// Messages that bring a receiver up to date.
  [[nodiscard]] std::vector<LiveControls> recall() const;

 private:
  [[nodiscard]] bool try_record(const LiveControls::Change& change);

  std::map<std::pair<int, song::Control>, LiveControls::Change> latest_;  // By layer and control.
};

}  // namespace earshot::protocol

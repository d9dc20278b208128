#pragma once

#include <vector>

#include "earshot/result.hpp"
#include "effects/server/value_request.hpp"
#include "net/server/state_resends.hpp"

namespace earshot {

/// The mix snapshots that the server has set for one player.
class PlayerSnapshots {
 public:
  /// Takes effect at the next update.
  [[nodiscard]] Result<void> set(std::string_view name, float amount, Time fade);
  void update(Connection& connection, Time now);

 private:
  struct Entry {
    protocol::SnapshotsSet::Entry state;
    ValueRequest<protocol::Decimal> request{};
  };

  void apply_requests(Time now);

  std::vector<Entry> entries_;
  Time changed_at_{0};  // The glides count from this time.
  LatestMessage<protocol::SnapshotsSet> message_;
};

}  // namespace earshot

#pragma once

#include "server/performers.hpp"

namespace earshot {

/// What stands behind `Performances`.
class PerformanceHub {
 public:
  PerformanceHub(const Realm& realm, PerformanceRanges ranges)
      : space{realm.space},
        auditorium{realm, ranges},
        roster{auditorium, realm.options.performances.presence},
        performers{realm.options.performances, auditorium, roster},
        guests{auditorium, roster} {}

  void connect(PlayerId id, RemotePlayer& player);
  void disconnect(PlayerId id);
  /// Any packet that is not about performances is passed over.
  [[nodiscard]] Result<void> take(PlayerId sender, const protocol::ClientPacket& packet, Time time);
  void update(Time time);

  SpaceConverter space;
  Auditorium auditorium;
  Roster roster;
  Performers performers;
  RelayIn guests;
  Time now{0};  ///< Of the last update.
};

}  // namespace earshot

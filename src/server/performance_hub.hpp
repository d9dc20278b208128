#pragma once

#include "server/performers.hpp"

namespace earshot {

/// What stands behind `Performances`.
class PerformanceHub {
 public:
  PerformanceHub(Realm& shared, PerformanceRanges ranges)
      : realm{shared},
        auditorium{realm, ranges},
        roster{auditorium, realm.options.performances.presence},
        performers{realm.options.performances, auditorium, roster},
        guests{auditorium, roster} {}

  void connect(PlayerId id, RemotePlayer& player);
  void disconnect(PlayerId id);
  /// Any packet that is not about performances is passed over.
  [[nodiscard]] Result<void> take(PlayerId sender, const protocol::ClientPacket& packet, Time time);
  void update(Time time);
  /// Null if the player is not connected, or the call is to be refused.
  [[nodiscard]] Attendee* find_to_change(PlayerId id) {
    return realm.guard.refuses() ? nullptr : auditorium.find(id);
  }
  [[nodiscard]] Musician for_host(Musician musician) const {
    return protocol::for_host(std::move(musician), realm.space, realm.clock.setting().ahead);
  }

  Realm& realm;
  Auditorium auditorium;
  Roster roster;
  Performers performers;
  RelayIn guests;
  Time now{0};  ///< Of the last update.
};

}  // namespace earshot

#pragma once

#include <set>

#include "server/effects_view.hpp"

namespace earshot {

/// Everything that the server keeps for one connected player.
class RemotePlayer {
 public:
  RemotePlayer(PlayerId id, Realm& realm)
      : id_{id},
        realm_{&realm},
        precache_changes_{realm.table.precached()},
        effects_{id, realm},
        connection_{id, realm.outlet} {
    connection_.rate().set_cap(realm.options.max_bytes_per_second);
  }

  [[nodiscard]] EffectsView& effects() { return effects_; }
  [[nodiscard]] Connection& connection() { return connection_; }
  void set_environment(const protocol::EnvironmentSet& environment) {
    environment_.set(environment);
  }
  void note_precache_change(SoundIndex index) { precache_changes_.insert(index); }

  void prefetch() const {
    effects_.prefetch();
    connection_.prefetch();
  }
  void send(const protocol::MusicCommand& command);
  void update(Time now);
  /// Returns the packet too, as those about performances are not taken here.
  [[nodiscard]] Result<protocol::ClientPacket> receive(Packet packet, Time now);
  /// The client has yet to acknowledge this many messages of some kind.
  void note_backlog(std::size_t messages);

  /// Why the player must be dropped, once there is a reason.
  [[nodiscard]] const std::optional<Error>& offence() const { return offence_; }
  [[nodiscard]] PlayerStats stats() const;

 private:
  void send_precache_changes();
  void count_bytes(Time now);

  PlayerId id_;
  Realm* realm_;
  std::set<SoundIndex> precache_changes_;
  LatestMessage<protocol::EnvironmentSet> environment_{protocol::EnvironmentSet::from({})};
  LatestMessage<protocol::ClockSet> clock_setting_;
  std::optional<Error> offence_;

  double allowance_ = 0;  // Packets that the client may still send.
  std::optional<Time> last_update_;
  Time reported_delay_{0};
  Time counted_since_{0};
  std::uint64_t counted_bytes_ = 0;
  double bytes_per_second_ = 0;

  EffectsView effects_;
  Connection connection_;
};

}  // namespace earshot

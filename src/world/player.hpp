#pragma once

#include "earshot/server.hpp"
#include "net/server/state_resends.hpp"
#include "world/listeners.hpp"

namespace earshot {

/// Where a connected player is, their connection, and the limits that protect the server from them.
class ConnectedPlayer {
 public:
  ConnectedPlayer(PlayerId player_id, std::uint32_t free_slot, Connection::Shared& shared)
      : id{player_id}, slot{free_slot}, connection{player_id, shared} {}

  /// Features add their messages to the connection between these two calls.
  void begin_tick(Time now, const protocol::ClockSet& clock);
  void end_tick(Time now, Time timeout);

  /// Counts a packet from the client, and fails if the client is flooding the server.
  [[nodiscard]] Result<void> count_packet();
  /// The client will answer a packet that was sent outside the state channel.
  void expect_answer();
  [[nodiscard]] Result<void> handle(const protocol::Report& report, Time now);
  /// The client has yet to acknowledge this many messages of one feature.
  void note_backlog(std::size_t messages);
  /// The statistics without the counts of sounds, which features fill in.
  [[nodiscard]] PlayerStats stats() const;

  const PlayerId id;
  /// A small number that no other connected player has. Features index their own state by it.
  const std::uint32_t slot;
  Places at;
  std::uint32_t entities_revision = 0;  ///< It goes up when `entities` changes.
  OwnEntities entities;
  InstanceId instance{};
  std::optional<Error> drop_reason;
  Connection connection;

 private:
  void count_bytes(Time now);

  LatestMessage<protocol::ClockSet> clock_setting_;
  double allowance_ = 0;  // Packets that the client may still send.
  std::uint64_t packets_before_tick_ = 0;
  std::optional<Time> last_update_;
  Time reported_delay_{0};
  Time counted_since_{0};
  std::uint64_t counted_bytes_ = 0;
  double bytes_per_second_ = 0;
};

}  // namespace earshot

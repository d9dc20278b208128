#pragma once

#include "performance/relay_messages.hpp"
#include "performance/server/roster.hpp"

namespace earshot {

/// Publishes other servers' performances to this server's listeners.
class RelayIn {
 public:
  RelayIn(PerformanceInterest& interest, Roster& roster) : interest_{interest}, roster_{roster} {}

  [[nodiscard]] Result<void> import(Packet bytes, Time now);
  /// Forgets the remote performer, if there is one.
  void remove(PlayerId player, Time now);
  void update(Time now);

 private:
  /// How far this server's clock is ahead of another's, including the least latency between them.
  struct Clock {
    std::array<Time, 2> least{Time::max(), Time::max()};  // In two periods, to follow a change.
    Time period_end = Time::min(), heard{0};
  };
  struct RemotePerformer {
    Musician musician;
    std::uint64_t server = 0, status_number = 0, performance_number = 0;
    Time heard{0};
    ServerPerformance* performance = nullptr;
    Time shift{0};  // Added to the times from the performer's server.
  };

  [[nodiscard]] Time shift_for(const RemotePerformer& remote,
                               const protocol::PerformanceInfo& info);
  void handle(const protocol::Relayed& relayed, const protocol::Status& status, Time now);
  void begin_performance(RemotePerformer& remote, const protocol::Status& status,
                         protocol::PerformanceInfo info);
  void handle(RemotePerformer& remote, protocol::LiveNote note, Time now);
  void handle(RemotePerformer& remote, protocol::LiveControls controls, Time now);
  void end_performance(RemotePerformer& remote, Time now);

  PerformanceInterest& interest_;
  Roster& roster_;
  std::map<std::uint64_t, Clock> clocks_;
  std::map<PlayerId, RemotePerformer> remotes_;
};

}  // namespace earshot

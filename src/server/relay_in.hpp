#pragma once

#include "server/roster.hpp"

namespace earshot {

/// Stages other servers' performers for this one's listeners.
class RelayIn {
 public:
  RelayIn(Auditorium& auditorium, Roster& roster) : auditorium_{auditorium}, roster_{roster} {}

  [[nodiscard]] Result<void> import(Packet bytes, Time now);
  /// Forgets the guest, if there is one.
  void dismiss(PlayerId player, Time now);
  void update(Time now);

 private:
  /// How far this server's clock is ahead of another's, with the fastest way between them.
  struct Clock {
    std::array<Time, 2> least{Time::max(), Time::max()};  // In two periods, to follow a change.
    Time period_end = Time::min(), heard{0};
  };
  struct Guest {
    Musician musician;
    std::uint64_t server = 0, status_number = 0, act_number = 0;
    Time heard{0};
    Act* act = nullptr;
    Time shift{0};  // Added to its server's times.
  };

  [[nodiscard]] Time shift_for(const Guest& guest, const protocol::Billing& billing);
  void take(const protocol::Relayed& relayed, const protocol::Status& status, Time now);
  void begin_act(Guest& guest, const protocol::Status& status, protocol::Billing billing);
  void take(Guest& guest, protocol::LiveNote note, Time now);
  void end_act(Guest& guest, Time now);

  Auditorium& auditorium_;
  Roster& roster_;
  std::map<std::uint64_t, Clock> clocks_;
  std::map<PlayerId, Guest> guests_;
};

}  // namespace earshot

#pragma once

#include "server/roster.hpp"

namespace earshot {

/// How long a song's last notes are given to die away.
inline constexpr Time ring_out = std::chrono::seconds{5};

/// Tells other servers of this one's performers.
class RelayOut {
 public:
  explicit RelayOut(std::function<void(PlayerId, Packet)> send);

  /// Says how the musician stands, if that has changed or is due to be repeated. `act` may be null.
  void report(const Musician& musician, const Act* act, Time now);
  void report_gone(PlayerId player, Time now);
  void pass_on(const Act& act, const protocol::ChunkBytes& chunk, Time now) {
    send(act.billing.performer, act.number, chunk, now);
  }
  void pass_on(const Act& act, const protocol::LiveNote& note, Time now) {
    send(act.billing.performer, act.number, note, now);
  }

 private:
  struct Told {
    Musician musician;
    std::uint64_t act = 0;
    Vec3 at;
    InstanceId instance{};
    Time status{0}, notes{0};
  };

  void send(PlayerId performer, std::uint64_t act, decltype(protocol::Relayed::news) news,
            Time now);

  std::function<void(PlayerId, Packet)> send_;
  std::uint64_t server_ = 0, sent_ = 0;
  std::map<PlayerId, Told> told_;
  WireWriter wire_;
};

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

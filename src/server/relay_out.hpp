#pragma once

#include "server/roster.hpp"

namespace earshot {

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

}  // namespace earshot

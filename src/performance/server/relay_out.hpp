#pragma once

#include "performance/relay_messages.hpp"
#include "performance/server/roster.hpp"

namespace earshot {

/// Tells other servers of this one's performers.
class RelayOut {
 public:
  explicit RelayOut(std::function<void(PlayerId, Packet)> send);

  /// Sends the musician's status if it has changed or is due to be repeated. `performance` may be
  /// null.
  void report(const Musician& musician, const ServerPerformance* performance, Time now);
  void report_gone(PlayerId player, Time now);
  void pass_on(const ServerPerformance& performance, protocol::Relayed::Content content, Time now) {
    send(performance.info.performer, performance.number, std::move(content), now);
  }
  /// Sends the levels of all of the performance's live controls.
  void recall_controls(const ServerPerformance& performance, Time now);

 private:
  struct Told {
    Musician musician;
    std::uint64_t performance = 0;
    Vec3 at;
    InstanceId instance{};
    Time status{0}, notes{0};
  };

  void send(PlayerId performer, std::uint64_t performance, protocol::Relayed::Content content,
            Time now);

  std::function<void(PlayerId, Packet)> send_;
  std::uint64_t server_ = 0, sent_ = 0;
  std::map<PlayerId, Told> told_;
  WireWriter wire_;
};

}  // namespace earshot

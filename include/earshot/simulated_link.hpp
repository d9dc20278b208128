#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include "earshot/packet.hpp"
#include "earshot/time.hpp"

namespace earshot {

struct LinkConditions {
  Time latency{0};         ///< One way.
  Time jitter{0};          ///< Each packet takes up to this much longer, so packets may reorder.
  double loss = 0;         ///< The share of packets that are lost.
  double duplication = 0;  ///< The share of unreliable packets that arrive twice.
  /// How much the link carries, or 0 for no limit. Packets queue for their turn, and an unreliable
  /// one that would wait more than 200 ms is lost.
  double bytes_per_second = 0;
};

/// One direction of a bad network, in memory. The same seed gives the same faults.
/// A lost reliable packet arrives as a resend would, and holds up those behind it. One thread.
class SimulatedLink {
 public:
  SimulatedLink(const LinkConditions& conditions, std::uint64_t seed)
      : conditions_{conditions}, random_{seed} {}

  void set_conditions(const LinkConditions& conditions) { conditions_ = conditions; }

  void send(Time now, Delivery delivery, Packet packet);
  /// Passes on, in order of arrival, each packet that has arrived by `now`.
  void deliver(Time now, const std::function<void(Packet, Delivery, Time arrival)>& receive);

 private:
  [[nodiscard]] double draw();
  [[nodiscard]] Time transit();

  LinkConditions conditions_;
  std::mt19937_64 random_;
  std::multimap<Time, std::pair<Delivery, std::vector<std::uint8_t>>> in_flight_;
  Time last_reliable_ = Time::min(), busy_until_ = Time::min();
};

}  // namespace earshot

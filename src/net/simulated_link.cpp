#include "earshot/simulated_link.hpp"

#include <algorithm>

namespace earshot {

// The standard's distributions differ between libraries; its engines do not.
double SimulatedLink::draw() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

Time SimulatedLink::transit() {
  return conditions_.latency + std::chrono::round<Time>(conditions_.jitter * draw());
}

void SimulatedLink::send(Time now, Delivery delivery, Packet packet) {
  const auto arrive = [&](Time at) {
    in_flight_.emplace(at, std::pair{delivery, std::vector(packet.begin(), packet.end())});
  };
  if (conditions_.bytes_per_second > 0) {
    constexpr Time longest_queue = std::chrono::milliseconds{200};
    if (delivery == Delivery::unreliable && busy_until_ > now + longest_queue) return;
    const Seconds sending{static_cast<double>(packet.size()) /
                          std::max(conditions_.bytes_per_second, 1.0)};
    now = busy_until_ = std::max(now, busy_until_) + std::chrono::round<Time>(sending);
  }
  if (delivery == Delivery::unreliable) {
    if (draw() < conditions_.loss) return;
    arrive(now + transit());
    if (draw() < conditions_.duplication) arrive(now + transit());
    return;
  }
  constexpr int most_resends = 20;
  const Time timeout =
      2 * (conditions_.latency + conditions_.jitter) + std::chrono::milliseconds{20};
  for (int resends = 0; resends < most_resends && draw() < conditions_.loss; ++resends)
    now += timeout;
  last_reliable_ = std::max(last_reliable_, now + transit());
  arrive(last_reliable_);
}

void SimulatedLink::deliver(Time now, const std::function<void(Packet, Delivery, Time)>& receive) {
  while (!in_flight_.empty() && in_flight_.begin()->first <= now) {
    const auto arrived = in_flight_.extract(in_flight_.begin());
    receive(arrived.mapped().second, arrived.mapped().first, arrived.key());
  }
}

}  // namespace earshot

#pragma once

#include "support/concert.hpp"

namespace earshot::test {

/// Two servers whose clocks are hours apart. The performers are on the first.
class TwoServers : public testing::Test {
 protected:
  TwoServers() {
    // Players' numbers must differ between servers, so these hold the performers' numbers unused.
    for (int count = 0; count < 3; ++count) there.server->remove_player(there.enter().id);
    bob = &there.enter({0, 3, 0});
  }

  void pass(Time duration) {
    for (const Time end = here.now() + duration; here.now() < end;) {
      here.pass(2ms);
      collect([this](Packet bytes) { EXPECT_TRUE(there.host().import(bytes, there.now())); });
      there.pass(2ms);
    }
  }

  SimulatedLink link{{.latency = 15ms}, 1};
  std::function<void(Packet)> publish = [this](Packet bytes) {
    link.send(here.now(), Delivery::unreliable, bytes);
    EXPECT_TRUE(bytes.size() <= max_packet_size);
  };
  std::function<void(const std::function<void(Packet)>&)> collect = [this](const auto& take) {
    link.deliver(here.now(), [&](Packet bytes, auto...) { take(bytes); });
  };
  Concert here{{.performances = {.allowed = true,
                                 .relay = [this](PlayerId, Packet bytes) { publish(bytes); }}}};
  Concert there{{}, 5h};
  Player& ann = here.enter();
  Player* bob = nullptr;
};

}  // namespace earshot::test

// Real ENet, on loopback only.

#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <thread>

#include "earshot/enet.hpp"

namespace earshot::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// A server on its own thread that sends every packet back.
class Transport : public testing::Test {
 protected:
  ~Transport() override {
    stopping_ = true;
    thread_.join();
  }

  [[nodiscard]] Result<EnetClient> connect(const std::string& name) {
    return EnetClient::connect(
        {.port = port, .name = name, .timeout = 30s, .on_packet = [this](Delivery, Packet packet) {
           echoes.emplace_back(packet.begin(), packet.end());
         }});
  }
  template <class Condition>
  static Result<void> poll_until(EnetClient& client, const Condition& condition) {
    Result<void> polled;
    for (int tries = 0; tries < 3000 && polled && !condition(); ++tries) polled = client.poll(10ms);
    return polled;
  }

  std::atomic<int> left = 0;
  std::vector<std::vector<std::uint8_t>> echoes;

 private:
  static Result<PlayerId> identify(const std::string& name) {
    if (name == "eve") return fail(Errc::disconnected, "not welcome");
    return static_cast<PlayerId>(name[0]);
  }
  void echo(PlayerId id, Packet packet) {
    if (packet.size() == 1) server_.disconnect(id, "as you asked");
    server_.send(id, Delivery::reliable, packet);
  }

  EnetServer server_ =
      EnetServer::listen({.identify = identify,
                          .on_join = [](const auto&...) {},
                          .on_packet = [this](PlayerId id, Packet packet) { echo(id, packet); },
                          .on_leave = [this](PlayerId) { ++left; }})
          .value();

 protected:
  std::uint16_t port = server_.port();

 private:
  std::atomic<bool> stopping_ = false;
  std::thread thread_{[this] {
    while (!stopping_) server_.poll(5ms);
  }};
};

TEST_F(Transport, CarriesTheLargestPacketBothWays) {
  EnetClient ann = connect("ann").value();
  const std::vector<std::uint8_t> packet(max_packet_size, 7);
  ann.send(Delivery::reliable, packet);
  ann.send(Delivery::unreliable, packet);
  ASSERT_TRUE(poll_until(ann, [&] { return echoes.size() == 2; }));
  EXPECT_THAT(echoes, testing::ElementsAre(packet, packet));
}

TEST_F(Transport, NobodyTakesOverAConnectedNameAndItIsFreeOnceItsPlayerLeaves) {
  {
    EnetClient ann = connect("ann").value();
    EXPECT_THAT(connect("ann").error().message, HasSubstr("ann is connected already"));
    ann.send(Delivery::reliable, std::array<std::uint8_t, 2>{});
    EXPECT_TRUE(poll_until(ann, [&] { return !echoes.empty(); }));
    EXPECT_EQ(left, 0);
  }
  for (int tries = 0; tries < 3000 && left == 0; ++tries) std::this_thread::sleep_for(10ms);
  EXPECT_TRUE(connect("ann"));
}

TEST_F(Transport, ARefusalOrADismissalGivesItsReason) {
  EXPECT_THAT(connect("eve").error().message, HasSubstr("not welcome"));
  EXPECT_THAT(connect("a\x1b[2J").error().message, HasSubstr("plain text"));
  EnetClient ann = connect("ann").value();
  ann.send(Delivery::reliable, std::array<std::uint8_t, 1>{});
  EXPECT_THAT(poll_until(ann, [] { return false; }).error().message, HasSubstr("as you asked"));
}

}  // namespace
}  // namespace earshot::test

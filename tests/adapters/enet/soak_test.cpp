// The soak, over sealed ENet on loopback. docs/reliability.md says how to run it at length.

#include "support/soak/soak.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <future>

#include "earshot/enet.hpp"
#include "support/eventually.hpp"
#include "support/settings.hpp"

namespace earshot::test {
namespace {

class SealedNetwork final : public SoakNetwork {
 public:
  ~SealedNetwork() override {
    at_server = at_client = [](PlayerId, Packet) {};
    while (!clients_.empty()) disconnect(clients_.begin()->first);
  }

  void connect(PlayerId player) override {
    const std::string name = std::to_string(static_cast<std::uint64_t>(player));
    auto attempt = std::async(
        std::launch::async, EnetClient::connect,
        EnetClientOptions{
            .port = server_.port(),
            .name = name,
            .on_packet = [=, this](Delivery, Packet packet) { at_client(player, packet); },
            .ticket = issue_ticket(key_, name, unix_time() + 1min).value()});
    while (attempt.wait_for(0s) != std::future_status::ready) server_.poll(1ms);
    clients_.emplace(player, attempt.get().value());
  }
  void disconnect(PlayerId player) override {
    server_.disconnect(player, "the soak says so");
    EXPECT_TRUE(eventually([&] {
      server_.poll();
      return !clients_.at(player).poll();
    }));
    clients_.erase(player);
  }
  void send_down(PlayerId player, Delivery delivery, Packet packet) override {
    server_.send(player, delivery, packet);
  }
  void send_up(PlayerId player, Delivery delivery, Packet packet) override {
    if (const auto found = clients_.find(player); found != clients_.end())
      found->second.send(delivery, packet);
  }
  void poll() override {
    server_.poll();
    for (auto& [player, client] : clients_) EXPECT_TRUE(client.poll());
  }

 private:
  SealKey key_ = new_seal_key();
  EnetServer server_ =
      EnetServer::listen(
          {.identify = [](const std::string& name) { return PlayerId{std::stoull(name)}; },
           .on_join = [](PlayerId, const std::string&) {},
           .on_packet = [this](PlayerId player, Packet packet) { at_server(player, packet); },
           .on_leave = [](PlayerId) { ADD_FAILURE() << "a connection was lost"; },
           .key = key_})
          .value();
  std::map<PlayerId, EnetClient> clients_;
};

TEST(SealedSoak, ClientsAgreeWithTheServerAndNothingHangs) {
  const Time length = setting("EARSHOT_ENET_SECONDS", 3) * 1s;
  SealedNetwork network;
  Soak soak{{.players = 16, .network = &network}};
  soak.play_for(length);
  // This check takes 100 s.
  if (length >= 1min) soak.expect_agreement();
  soak.expect_silence();
  fmt::print("{}\n", soak.counts);
}

}  // namespace
}  // namespace earshot::test

// Real ENet over bad links, on loopback only.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>

#include "earshot/enet.hpp"
#include "support/daemon.hpp"
#include "support/game.hpp"
#include "support/settings.hpp"
#include "support/udp_proxy.hpp"

namespace earshot::test {
namespace {

using Clock = std::chrono::steady_clock;
using testing::HasSubstr;

Result<PlayerId> number_in(const std::string& name) { return PlayerId{std::stoull(name)}; }

/// Polls the server while the client connects.
Result<EnetClient> connect_to(EnetServer& server, const EnetClientOptions& options) {
  auto connecting = std::async(std::launch::async, EnetClient::connect, options);
  while (connecting.wait_for(0s) != std::future_status::ready) server.poll(1ms);
  return connecting.get();
}

/// One server and one client, which are polled only when a test says so.
class EnetPair : public testing::Test {
 protected:
  static constexpr PlayerId ann{1};

  void connect(std::uint16_t port) {
    client = connect_to(*server, {.port = port,
                                  .name = "1",
                                  .timeout = 30s,
                                  .on_packet = [this](Delivery, Packet) { ++at_client; },
                                  .on_message = [this](std::string_view) { ++at_client; }})
                 .value();
  }
  [[nodiscard]] std::string why_client_ends() {
    Result<void> polled;
    eventually([&] { return !(polled = client->poll()); });
    return polled ? "" : polled.error().message;
  }

  const std::vector<std::uint8_t> largest = std::vector<std::uint8_t>(max_packet_size, 7);
  int at_server = 0, at_client = 0;
  bool has_left = false;
  std::optional<EnetServer> server =
      EnetServer::listen({.identify = number_in,
                          .on_join = [](const auto&...) {},
                          .on_packet = [this](PlayerId, Packet) { ++at_server; },
                          .on_leave = [this](PlayerId) { has_left = true; },
                          .on_message = [this](PlayerId, std::string_view) { ++at_server; }})
          .value();
  UdpProxy lossy{server->port(), 0.25, 10ms};
  std::optional<EnetClient> client;
};

TEST_F(EnetPair, AThousandPacketsBetweenTwoPollsAllArrive) {
  connect(server->port());
  // The pauses let the reading thread run on a machine with one free core.
  for (int count = 0; count < 1000; ++count, std::this_thread::sleep_for(200us))
    client->send(Delivery::unreliable, largest);
  server->poll();
  EXPECT_EQ(at_server, 1000);
  for (int count = 0; count < 1000; ++count, std::this_thread::sleep_for(200us)) {
    server->send(ann, Delivery::unreliable, largest);
    server->poll();
  }
  ASSERT_TRUE(client->poll());
  EXPECT_EQ(at_client, 1000);
}

TEST_F(EnetPair, AClosingServerDeliversItsLastMessagesAndTheReason) {
  connect(lossy.port());
  for (int count = 0; count < 20; ++count) server->send(ann, Delivery::reliable, largest);
  server->send_message(ann, "goodbye");
  server.reset();
  EXPECT_THAT(why_client_ends(), HasSubstr("the server has closed"));
  EXPECT_EQ(at_client, 21);
}

TEST_F(EnetPair, TheReasonForADismissalDoesNotOvertakeReliablePackets) {
  connect(lossy.port());
  for (int count = 0; count < 20; ++count) server->send(ann, Delivery::reliable, largest);
  server->disconnect(ann, "the match is over");
  server->poll();
  EXPECT_THAT(why_client_ends(), HasSubstr("the match is over"));
  EXPECT_EQ(at_client, 20);
  EXPECT_FALSE(client->was_lost());
}

TEST_F(EnetPair, AClosingClientDeliversItsLastMessages) {
  connect(lossy.port());
  for (int count = 0; count < 20; ++count) client->send(Delivery::reliable, largest);
  client->send_message("goodbye");
  client.reset();
  EXPECT_TRUE(eventually([&] {
    server->poll();
    return has_left;
  }));
  EXPECT_EQ(at_server, 21);
}

/// Earshot's server and 36 clients, through a proxy that loses a quarter of the datagrams.
class EnetSoak : public testing::Test {
 protected:
  static constexpr int rate = 8000, player_count = 36;
  static constexpr Time tick = 50ms;

  struct Remote {
    std::optional<EnetClient> network;
    std::optional<Client> client;
    int messages = 0;
    bool is_dropped = false;
    double level = 0;  // Of the last tick.
  };

  EnetSoak() {
    files_->add("shot", float_wav(sine(700, 0.3, rate, 0.1), rate));
    files_->add("hum", float_wav(sine(1000, 1, rate, 0.1), rate));
  }

  /// All at once, and with the default timeout.
  void connect_all() {
    std::vector<std::future<Result<EnetClient>>> attempts;
    for (Remote& remote : remotes) {
      remote.client =
          Client::create({.send = [&](Delivery delivery,
                                      Packet packet) { remote.network->send(delivery, packet); },
                          .mounts = mounts_of(files_),
                          .rate = rate,
                          .loading = Loading::in_step})
              .value();
      const EnetClientOptions options{
          .port = proxy.port(),
          .name = std::to_string(attempts.size()),
          .on_packet = [&](Delivery,
                           Packet packet) { EXPECT_TRUE(remote.client->receive(packet)); },
          .on_message =
              [&](std::string_view text) { EXPECT_EQ(text, std::to_string(remote.messages++)); }};
      attempts.push_back(std::async(std::launch::async, EnetClient::connect, options));
    }
    for (std::size_t index = 0; index < attempts.size(); ++index) {
      while (attempts[index].wait_for(0s) != std::future_status::ready) network_.poll(1ms);
      auto connected = attempts[index].get();
      ASSERT_TRUE(connected) << connected.error();
      remotes[index].network = std::move(*connected);
    }
    began_ = Clock::now();
  }

  void step() {
    std::this_thread::sleep_until(began_ + (now_ += tick));
    EXPECT_TRUE(!is_fighting || server.play("shot"));
    if (is_fighting && now_ % 1s == 0s) {
      for (std::uint64_t id = 0; id < player_count; ++id)
        network_.send_message(PlayerId{id}, std::to_string(messages));
      ++messages;
    }
    server.update(now_);
    network_.poll();
    std::array<float, 2 * to_frames(tick, rate)> samples{};
    for (Remote& remote : remotes) {
      remote.is_dropped = !remote.network->poll();
      remote.client->update();
      remote.client->render(samples);
      remote.level = peak(samples);
    }
  }
  void pass(Time duration) {
    for (const Time end = now_ + duration; now_ < end;) step();
  }
  template <class Condition>
  bool all_come_to(const Condition& condition) {
    return eventually([&] {
      step();
      return std::ranges::all_of(remotes, condition);
    });
  }

 private:
  std::shared_ptr<MemoryFiles> files_ = std::make_shared<MemoryFiles>();
  Clock::time_point began_;
  Time now_{0};
  EnetServer network_ =
      EnetServer::listen(
          {.identify = number_in,
           .on_join = [this](PlayerId id,
                             const std::string&) { EXPECT_TRUE(server.add_player(id)); },
           .on_packet = [this](PlayerId id,
                               Packet packet) { (void)server.receive(id, packet, now_); },
           .on_leave = [this](PlayerId) { ++dropped; }})
          .value();

 protected:
  ~EnetSoak() override { proxy.set_loss(0); }

  Server server =
      Server::create({.send = std::bind_front(&EnetServer::send, &network_),
                      .mounts = mounts_of(files_),
                      .on_player_dropped = [this](PlayerId, const Error&) { ++dropped; }})
          .value();
  UdpProxy proxy{network_.port(), 0.25, 40ms};
  std::array<Remote, player_count> remotes;
  bool is_fighting = true;
  int messages = 0, dropped = 0;
};

TEST_F(EnetSoak, NobodyIsDroppedByHeavyLossOrAnOutageOfEightSeconds) {
  ASSERT_NO_FATAL_FAILURE(connect_all());
  const SoundId hum = server.play("hum", {.loop = true}).value();
  pass(setting("EARSHOT_ENET_SECONDS", 2) * 1s);
  fmt::print("Dropped under loss: {}\n", dropped);
  proxy.set_loss(1);
  server.stop(hum);
  pass(8s);
  proxy.set_loss(0.25);
  is_fighting = false;

  EXPECT_TRUE(all_come_to([&](const Remote& each) { return each.messages == messages; }));
  EXPECT_TRUE(all_come_to([](const Remote& each) { return each.level == 0; }));
  ASSERT_TRUE(server.play("hum", {.loop = true}));
  EXPECT_TRUE(all_come_to([](const Remote& each) { return each.level > 0.05; }));
  fmt::print("Dropped in all: {}. Reliable messages to each: {}\n", dropped, messages);
  EXPECT_EQ(dropped, 0);
  EXPECT_EQ(std::ranges::count_if(remotes, &Remote::is_dropped), 0);
}

}  // namespace
}  // namespace earshot::test

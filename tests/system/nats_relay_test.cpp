// Performances across servers, over a NATS server of the test's own on loopback.

#include <regex>

#include "earshot/nats.hpp"
#include "support/daemon.hpp"
#include "support/disk.hpp"
#include "support/two_servers.hpp"

namespace earshot::test {
namespace {

TEST_F(TwoServers, OverNatsLocalPlayOutlivesItsServerAndTheRelayReconnects) {
  const TemporaryFolder folder;
  std::optional<Daemon> nats;
  std::string port = "-1";  // Any that is free.
  const auto start_nats = [&] {
    nats.emplace(std::vector<std::string>{NATS_SERVER, "-a", "127.0.0.1", "-p", port},
                 folder / "log");
  };
  start_nats();
  ASSERT_TRUE(eventually([&] {
    const Blob log = read_blob(folder / "log");
    std::smatch found;
    if (std::regex_search(log, found, std::regex{"on 127.0.0.1:(\\d+)\n"})) port = found[1];
    return port != "-1";
  }));
  NatsRelay out = NatsRelay::connect("nats://127.0.0.1:" + port).value();
  NatsRelay in = NatsRelay::connect("nats://127.0.0.1:" + port).value();
  NatsRelay unconcerned = NatsRelay::connect("nats://127.0.0.1:" + port).value();
  ASSERT_TRUE(in.subscribe("earshot.harbour"));
  ASSERT_TRUE(unconcerned.subscribe("earshot.forest"));
  EXPECT_FALSE(in.subscribe("two words\r\n"));
  publish = [&](Packet bytes) { EXPECT_TRUE(out.publish("earshot.harbour", bytes)); };
  collect = [&](const auto& take) { in.poll(take); };
  const auto bob_hears = [&](bool wanted) {
    return eventually([&] {
      pass(120ms);
      return (there.level(*bob, 69) > near_level / 2) == wanted;
    });
  };

  ASSERT_TRUE(ann.client->performer().play(drone(69, 3600)));
  EXPECT_TRUE(bob_hears(true));
  nats.reset();
  EXPECT_TRUE(bob_hears(false));
  EXPECT_TRUE(eventually([&] { return !out.is_connected(); }));
  EXPECT_THAT(here.level(ann, 69), is_near_level());
  NatsRelay early = NatsRelay::connect("nats://127.0.0.1:" + port).value();
  ASSERT_TRUE(early.subscribe("earshot.>"));
  start_nats();
  EXPECT_TRUE(
      eventually([&] { return out.is_connected() && in.is_connected() && early.is_connected(); }));
  EXPECT_TRUE(bob_hears(true));
  int messages = 0;
  unconcerned.poll([&](Packet) { ++messages; });
  EXPECT_EQ(messages, 0);
  EXPECT_TRUE(eventually([&] {
    pass(50ms);
    early.poll([&](Packet) { ++messages; });
    return messages > 0;
  }));
}

}  // namespace
}  // namespace earshot::test

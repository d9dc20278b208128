// Performances across servers. NATS runs on loopback only.

#include <regex>

#include "earshot/nats.hpp"
#include "support/concert.hpp"
#include "support/daemon.hpp"
#include "support/disk.hpp"

namespace earshot::test {
namespace {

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

TEST_F(TwoServers, ASongCrossesWithItsPlaceAndPresenceAndHearingRangeStillApplies) {
  link.set_conditions({.latency = 15ms, .jitter = 30ms, .loss = 0.2, .duplication = 0.5});
  const Player& far = there.enter({0, 45, 0});
  ASSERT_TRUE(ann.client->performer().play(drone(69)));
  pass(7s);
  EXPECT_THAT(there.level(*bob, 69), is_near_level());
  EXPECT_THAT(there.level(far, 69), is_silent());
  EXPECT_TRUE(far.client->musicians().find(ann.id).value().playing);
  here.put(ann, {0, 44, 0});
  pass(4s);
  EXPECT_THAT(there.level(*bob, 69), is_silent());
  EXPECT_THAT(there.level(far, 69), is_near_level());
  link.set_conditions({});
  here.server->remove_player(ann.id);
  pass(1s);
  EXPECT_THAT(there.level(far, 69), is_silent());
  EXPECT_EQ(far.client->musicians().count(), 0);
}

TEST_F(TwoServers, ABandStaysInStep) {
  link.set_conditions({.latency = 15ms, .jitter = 40ms});
  Player& cat = here.enter({}, {.latency = 100ms});
  for (Player* member : {&ann, &cat}) {
    here.host().set_band(member->id, BandId{1});
    ASSERT_TRUE(member->client->performer().get_ready(drone(69)));
  }
  pass(1s);
  here.host().start_band(BandId{1});
  pass(4s);
  EXPECT_EQ(there.start_of(ann), there.start_of(cat));
  EXPECT_THAT(there.level(*bob, 69), is_near_level(2));
}

TEST_F(TwoServers, ALiveNoteCrossesAtOnceAndEndsEvenIfItsEndOrTheWholeRelayIsLost) {
  LivePlayer live = ann.client->live();
  live.set_instrument(0, held_tone);
  pass(2s);
  for (const int key : {60, 72}) live.note_on(0, key);
  pass(170ms);
  EXPECT_THAT(there.level(*bob, 60), is_near_level());
  link.set_conditions({.loss = 1});
  live.note_off(0, 60);
  pass(100ms);
  link.set_conditions({});
  pass(1500ms);
  EXPECT_THAT(there.level(*bob, 60), is_silent());
  EXPECT_THAT(there.level(*bob, 72), is_near_level());
  link.set_conditions({.loss = 1});
  pass(4500ms);
  EXPECT_THAT(there.level(*bob, 72), is_silent());
}

TEST_F(TwoServers, DamagedBytesHarmNothingAndAServersOwnAreIgnored) {
  std::vector<Blob> sent;
  publish = [&](Packet bytes) { sent.emplace_back(bytes.begin(), bytes.end()); };
  ASSERT_TRUE(ann.client->performer().play(drone(69)));
  pass(1s);
  for (const Blob& blob : sent) EXPECT_TRUE(here.host().import(bytes_of(blob), here.now()));
  pass(1s);
  EXPECT_THAT(here.level(ann, 69), is_near_level());

  std::mt19937_64 random{1};
  int refused = 0;
  for (int count = 0; count < 3000; ++count) {
    Blob blob = sent[random() % sent.size()];
    blob[random() % blob.size()] = static_cast<char>(random());
    refused += there.host().import(bytes_of(blob), there.now()) ? 0 : 1;
    if (count % 30 == 0) there.wait(10ms);
  }
  EXPECT_GT(refused, 300);
  there.wait(17s);
  EXPECT_EQ(bob->client->musicians().count(), 0);
  EXPECT_THAT(there.level(*bob, 69), is_silent());
}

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

// Performances across servers, over a simulated relay.

#include "support/two_servers.hpp"

namespace earshot::test {
namespace {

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

}  // namespace
}  // namespace earshot::test

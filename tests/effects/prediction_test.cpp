// Sounds that a client starts itself: predictions, and events from the host's snapshots.

#include <gmock/gmock.h>

#include "support/game.hpp"

namespace earshot::test {
namespace {

std::ptrdiff_t loud_frames(View signal) {
  return std::ranges::count_if(signal, [](float sample) { return sample > 0.1F; });
}

class LocalSounds : public testing::Test {
 protected:
  LocalSounds() {
    game.files->add("shot.wav", float_wav(Signal(4800, 0.25)));
    game.wait(1s);
  }
  [[nodiscard]] View all_of(const Player& player) const {
    return player.left_by_the_clock(0s, game.now());
  }
  [[nodiscard]] float now_playing(const Player& player) const { return all_of(player).back(); }

  static constexpr PredictionKey key{41};
  Game game;
  Player& ann = game.join({.link = {.latency = 100ms, .duplication = 0.5}});
  Player& bob = game.join();
};

TEST_F(LocalSounds, APredictedShotIsHeardAtOnceAndOnlyOnce) {
  for (int rollback = 0; rollback < 3; ++rollback) {
    ASSERT_TRUE(ann.client->predict(key, "shot.wav"));
    game.wait(50ms);
  }
  game.play("shot.wav", {.predicted = Prediction{ann.id, key}});
  game.wait(1s);
  EXPECT_LT(onset(all_of(ann)) - 48'000, 512);
  EXPECT_EQ(loud_frames(all_of(ann)), 4800);
  EXPECT_NEAR(peak(all_of(ann)), 0.25, 1e-3);
  EXPECT_EQ(loud_frames(all_of(bob)), 4800);
}

TEST_F(LocalSounds, AShotThatTheClientDidNotPredictAfterAllIsStillHeardOnce) {
  game.play("shot.wav", {.predicted = Prediction{ann.id, key}});
  game.wait(500ms);
  ASSERT_TRUE(ann.client->predict(key, "shot.wav"));
  game.wait(500ms);
  EXPECT_EQ(loud_frames(all_of(ann)), 4800);
}

TEST_F(LocalSounds, TheServerSteersAndStopsAPredictedLoop) {
  ASSERT_TRUE(ann.client->predict(key, "shot.wav", {.loop = true}));
  game.wait(100ms);
  const SoundId sound = game.play("shot.wav", {.loop = true, .predicted = Prediction{ann.id, key}});
  game.wait(5s);
  EXPECT_NEAR(peak(all_of(ann)), 0.25, 1e-3);
  game.server->set_volume(sound, 2);
  game.wait(1s);
  EXPECT_NEAR(now_playing(ann), 0.5, 1e-3);
  game.server->stop(sound);
  game.wait(300ms);
  EXPECT_EQ(now_playing(ann), 0);
}

TEST_F(LocalSounds, TheServerCancelsAPredictionWhateverIsLost) {
  ASSERT_TRUE(ann.client->predict(key, "shot.wav", {.loop = true}));
  game.wait(100ms);
  ann.down.set_conditions({.loss = 1});
  game.server->cancel({ann.id, key});
  game.wait(300ms);
  EXPECT_NEAR(now_playing(ann), 0.25, 1e-3);
  ann.down.set_conditions({});
  game.wait(400ms);
  EXPECT_EQ(now_playing(ann), 0);
  EXPECT_FALSE(bob.was_told("shot"));
}

TEST_F(LocalSounds, APredictedLoopThatTheServerIgnoresEndsByItself) {
  ASSERT_TRUE(ann.client->predict(key, "shot.wav", {.loop = true}));
  game.wait(2900ms);
  EXPECT_NEAR(now_playing(ann), 0.25, 1e-3);
  game.wait(200ms);
  EXPECT_EQ(now_playing(ann), 0);
}

TEST_F(LocalSounds, WithNoServerAKeyIsFreeAgainInTime) {
  game.server->remove_player(bob.id);
  bob.client->disconnect();
  for (int shot = 0; shot < 2; ++shot, game.wait(12s))
    ASSERT_TRUE(bob.client->predict(key, "shot.wav"));
  EXPECT_NEAR(static_cast<double>(loud_frames(all_of(bob))), 2 * 4800, 10);
}

TEST_F(LocalSounds, PredictionsOnOneChannelReplaceEachOther) {
  for (std::uint64_t shot = 0; shot < 3; ++shot) {
    ASSERT_TRUE(
        ann.client->predict(PredictionKey{shot}, "shot.wav", {.on = EntityId{1}, .channel = 1}));
    game.wait(30ms);
  }
  EXPECT_NEAR(now_playing(ann), 0.25, 1e-3);
}

TEST_F(LocalSounds, ACancelledShotLeavesTheLoopOnItsChannelPlaying) {
  const SoundOptions weapon{.on = EntityId{1},
                            .channel = 1,
                            .unplaced = true,
                            .loop = true,
                            .predicted = Prediction{ann.id, key}};
  ASSERT_TRUE(ann.client->predict(key, "shot.wav", weapon));
  game.play("shot.wav", weapon);
  game.wait(500ms);
  ASSERT_TRUE(
      ann.client->predict(PredictionKey{42}, "shot.wav", {.on = EntityId{1}, .channel = 1}));
  game.server->cancel({ann.id, PredictionKey{42}});
  game.wait(500ms);
  EXPECT_NEAR(now_playing(ann), 0.25, 1e-3);
}

TEST_F(LocalSounds, AnEventLastsOneSnapshotAndReachesOnlyThoseItIsFor) {
  const EntityId unit{9};
  game.server->set_owner(unit, ann.id);
  const SoundIndex shot = game.server->index("shot.wav").value();
  const auto who = [&](EntityEvent event) {
    game.server->raise_event(unit, {event, shot});
    game.wait(50ms);
    const std::array seen{game.server->event_for(ann.id, unit),
                          game.server->event_for(bob.id, unit, /*selected=*/true)};
    game.wait(50ms);
    EXPECT_EQ(game.server->event_for(ann.id, unit, true), SnapshotSound{});
    return std::pair{seen[0] == SnapshotSound{event, shot}, seen[1] == SnapshotSound{event, shot}};
  };
  EXPECT_EQ(who(EntityEvent::owner_only), std::pair(true, false));
  EXPECT_TRUE(ann.was_told("shot"));
  EXPECT_FALSE(bob.was_told("shot"));
  EXPECT_EQ(who(EntityEvent::acknowledgement), std::pair(false, true));
  for (const EntityEvent event : {EntityEvent::attack, EntityEvent::death, EntityEvent::move}) {
    EXPECT_EQ(who(event), std::pair(true, true));
  }
}

TEST_F(LocalSounds, AnEventPlaysOnceAtItsSnapshotsTimeAndPlaceEvenAheadOfItsName) {
  const EntityId unit{9};
  game.server->raise_event(unit, {EntityEvent::attack, game.server->index("shot.wav").value()});
  game.wait(50ms);
  const SnapshotSound event = game.server->event_for(bob.id, unit);
  bob.client->place_entity(unit, {-1, 0, 0});
  for (int repeat = 0; repeat < 2; ++repeat) {
    ASSERT_TRUE(bob.client->play_event(unit, event, 1s));
    game.wait(300ms);
  }
  EXPECT_EQ(onset(bob.left(900ms, 1500ms)), 4800);
  EXPECT_EQ(loud_frames(all_of(bob)), 4800);
  EXPECT_EQ(peak(bob.right(900ms, 1500ms)), 0);
}

}  // namespace
}  // namespace earshot::test

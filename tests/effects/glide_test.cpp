// Glides of volume and pitch, and the server's snapshots, which fade in the same way.

#include <gmock/gmock.h>

#include "support/game.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Glides : public testing::Test {
 protected:
  Glides() {
    // Each sample of the ramp is a tenth of its position in seconds.
    Signal ramp(std::size_t{8} * 48'000);
    for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<float>(i) / 480'000;
    game.files->add("ramp", float_wav(ramp));
    game.files->add("level", float_wav(Signal(48'000, 0.5)));
    game.files->add("tone", float_wav(sine(1000, 1)));
  }
  [[nodiscard]] static double volume(const Player& player, Time at) {
    return 2 * player.left(at, at + 1ms)[0];
  }
  [[nodiscard]] static double position(const Player& player, Time at) {
    return 10 * player.left(at, at + 1ms)[0];
  }
  /// Nothing that is sent in the next `length` arrives.
  void lose_packets(Player& player, Time length) {
    player.down.set_conditions({.loss = 1});
    game.wait(length);
    player.down.set_conditions({});
  }

  std::vector<Time> ends;
  Game game{{.on_sound_ended = [this](SoundId) { ends.push_back(game.now()); }}};
};

TEST_F(Glides, TheVolumeMovesInAStraightLineForOneMessage) {
  const Player& ann = game.join();
  const Player& bob = game.join();
  const SoundId sound = game.play("level", {.to = Audience::only(ann.id), .loop = true});
  game.wait(4s);
  const std::size_t difference = ann.bytes() - bob.bytes();
  game.server->set_volume(sound, 0.2F, 2s);
  game.wait(2500ms);
  for (Time passed = 0s; passed <= 2400ms; passed += 200ms)
    EXPECT_NEAR(volume(ann, 4s + passed), 1 - 0.4 * std::min(Seconds{passed}.count(), 2.0), 0.006);
  EXPECT_LT(ann.bytes() - bob.bytes() - difference, 30);
  EXPECT_LT(sharpest_bend(ann.left(3s, 6400ms)), 1e-4);
}

TEST_F(Glides, AGlideOfManyHoursKeepsItsSlope) {
  const Player& ann = game.join();
  game.server->set_volume(game.play("level", {.volume = 0, .loop = true}), 16, 24h);
  game.wait(55s);
  EXPECT_NEAR(volume(ann, 54s), 0.01, 1e-4);
}

TEST_F(Glides, AGlideStartsFromTheValueReachedOrFromOneSetInTheSameTick) {
  const Player& ann = game.join();
  const SoundId sound = game.play("level", {.volume = 0, .loop = true});
  game.server->set_volume(sound, 1, 2s);
  game.wait(1s);
  game.server->set_volume(sound, 0, 1s);
  game.wait(1s);
  game.server->set_volume(sound, 1);
  game.server->set_volume(sound, 0, 2s);
  game.wait(1s);
  game.server->set_volume(sound, 0);
  game.wait(500ms);
  EXPECT_NEAR(volume(ann, 500ms), 0.25, 0.01);
  EXPECT_NEAR(volume(ann, 1500ms), 0.25, 0.01);
  EXPECT_NEAR(volume(ann, 2100ms), 0.95, 0.01);
  EXPECT_NEAR(volume(ann, 2900ms), 0.55, 0.01);
  EXPECT_NEAR(volume(ann, 3200ms), 0, 1e-4);
}

// A voice may be 10 ms from its position, which is 0.03 s of the file at a pitch of 3.
TEST_F(Glides, APitchGlideMovesThePositionAndTheEndForEveryPlayer) {
  const Player& ann = game.join();
  const SoundId sound = game.play("ramp");
  game.wait(1s);
  game.server->set_pitch(sound, 3, 4s);
  game.wait(2s);
  const Player& bob = game.join();
  game.wait(1600ms);
  EXPECT_TRUE(game.server->is_playing(sound));
  game.wait(400ms);
  for (const Time at : {3200ms, 4000ms, 4600ms}) {
    const double gliding = Seconds{at - 1s}.count();
    for (const Player* player : {&ann, &bob})
      EXPECT_NEAR(position(*player, at), 1 + gliding + gliding * gliding / 4, 0.03);
  }
  // The file ends after 4.657 s, which is just before a tick.
  EXPECT_THAT(ends, ElementsAre(4700ms));
  EXPECT_EQ(peak(ann.left(4670ms, 4900ms)), 0);
}

TEST_F(Glides, ASoundThatOutlastsItsGlideEndsAtTheFinalSpeed) {
  const Player& ann = game.join();
  game.server->set_pitch(game.play("ramp", {.pitch = 4}), 2, 1s);
  game.wait(2s);
  const Player& bob = game.join();
  game.wait(2s);
  EXPECT_NEAR(position(ann, 3s), 7, 0.03);
  EXPECT_NEAR(position(bob, 3s), 7, 0.03);
  EXPECT_THAT(ends, ElementsAre(3500ms));
}

TEST_F(Glides, AGlideRunsDuringASoundsDelay) {
  const Player& ann = game.join();
  const SoundId sound = game.play("tone", {.volume = 0, .loop = true, .delay = 500ms});
  game.server->set_volume(sound, 1, 1s);
  game.server->set_pitch(sound, 2, 1s);
  game.wait(1500ms);
  EXPECT_EQ(peak(ann.left(0s, 495ms)), 0);
  EXPECT_NEAR(peak(ann.left(595ms, 600ms)), 0.3, 0.005);
  EXPECT_NEAR(hertz_in(ann.left(590ms, 610ms)), 1600, 10);
}

TEST_F(Glides, APauseAndASaveKeepAGlideWhereItWas) {
  const Player& ann = game.join();
  const SoundId sound = game.play("ramp");
  game.server->set_pitch(sound, 3, 4s);
  game.server->set_volume(sound, 0.2F, 4s);
  game.wait(1s);
  game.server->set_paused(true);
  game.wait(2s);
  game.server->set_paused(false);
  game.wait(1s);
  const auto save = game.server->save(game.now());
  game.server->stop(sound);
  game.wait(1s);
  ASSERT_TRUE(game.server->restore(save, game.now()));
  game.wait(2500ms);
  for (const auto& [at, played] : {std::pair{3500ms, 1.5}, {5500ms, 2.5}, {6500ms, 3.5}})
    EXPECT_NEAR(position(ann, at), (played + played * played / 4) * (1 - played / 5), 0.015);
  EXPECT_THAT(ends, ElementsAre(4s, 7s));
}

TEST_F(Glides, APlayerWhoLearnsOfAGlideLateJoinsItAndCatchesUpInTheFile) {
  Player& ann = game.join({.client = {.buffer = 50ms, .loading = Loading::in_step}});
  const SoundId sound = game.play("ramp", {.loop = true});
  game.wait(4s);
  game.server->set_pitch(sound, 2, 2s);
  game.server->set_volume(sound, 0.5F, 2s);
  lose_packets(ann, 400ms);
  game.wait(1100ms);
  ann.realign();
  // The position is a little behind at first, but the volume is right.
  EXPECT_NEAR(position(ann, 5s), 5.25 * 0.75, 0.1);
  game.wait(40s);
  const Player& bob = game.join();
  game.wait(1s);
  ann.realign();
  EXPECT_NEAR(position(bob, 46s), 7 * 0.5, 0.005);
  EXPECT_NEAR(position(ann, 46s), 7 * 0.5, 0.01);
}

TEST_F(Glides, AMergedLoopAndAPredictedSoundGlideToo) {
  const Player& ann = game.join();
  ASSERT_TRUE(ann.client->predict(PredictionKey{1}, "level", {.loop = true}));
  for (const SoundOptions& options :
       {SoundOptions{.loop = true, .predicted = {{ann.id, PredictionKey{1}}}},
        SoundOptions{.merged_loop = true}}) {
    const SoundId sound = game.play("level", options);
    game.wait(500ms);
    game.server->set_volume(sound, 0, 2s);
    game.wait(2500ms);
    EXPECT_NEAR(volume(ann, game.now() - 1500ms), 0.5, 0.01);
  }
}

class ServerSnapshots : public Glides {
 protected:
  ServerSnapshots() { game.play("level", {.loop = true}); }
  Player& join(const LinkConditions& link = {}) {
    return game.join({.link = link,
                      .client = {.buffer = 50ms,
                                 .loading = Loading::in_step,
                                 .mix = {.snapshots = {{"quiet", {{Bus::effects, 0.25F}}},
                                                       {"half", {{Bus::effects, 0.5F}}}}}}});
  }
  void set(const Player& player, std::string_view name, float amount, Time fade) {
    ASSERT_TRUE(game.server->set_snapshot(player.id, name, amount, fade));
  }
};

TEST_F(ServerSnapshots, OneFadesOnTheServersTimelineForItsPlayerAlone) {
  const Player& ann = join({.latency = 200ms});
  const Player& bob = join();
  game.wait(2s);
  for (int tick = 0; tick < 40; ++tick, game.wait(50ms)) set(ann, "quiet", 1, 1s);
  set(ann, "half", 1, 0s);
  game.wait(1s);
  set(ann, "quiet", 0, 0s);
  game.wait(1s);
  EXPECT_NEAR(volume(ann, 1990ms), 1, 1e-3);
  EXPECT_NEAR(volume(ann, 2500ms), 0.56, 0.08);
  EXPECT_NEAR(volume(ann, 3100ms), 0.25, 2e-3);
  EXPECT_NEAR(volume(ann, 4200ms), 0.125, 2e-3);
  EXPECT_NEAR(volume(ann, 5200ms), 0.5, 2e-3);
  EXPECT_NEAR(volume(bob, 3500ms), 1, 1e-3);
}

TEST_F(ServerSnapshots, APlayerWhoLearnsOfOneLateIsAtTheRightPointOfItsFade) {
  Player& ann = join();
  const Player& bob = join();
  game.wait(2s);
  for (const Player* player : {&std::as_const(ann), &bob}) {
    set(*player, "quiet", 1, 0s);
    set(*player, "quiet", 0, 4s);
  }
  lose_packets(ann, 1s);
  game.wait(4s);
  EXPECT_NEAR(volume(bob, 2100ms), 0.26, 0.02);
  EXPECT_NEAR(volume(ann, 2900ms), 1, 1e-3);
  for (const Time at : {3700ms, 5000ms, 6500ms})
    EXPECT_NEAR(volume(ann, at), volume(bob, at), 0.02);
}

TEST_F(ServerSnapshots, TheLastStateWinsOnABadLinkAndEndsWithTheConnection) {
  Player& ann = join({.latency = 50ms, .jitter = 300ms, .loss = 0.3, .duplication = 0.3});
  const auto latest = [&] { return 2 * ann.left_by_the_clock(game.now() - 10ms, game.now())[0]; };
  for (int round = 0; round < 6; ++round) {
    for (int tick = 0; tick < 10; ++tick, game.wait(50ms))
      set(ann, "quiet", static_cast<float>((round + tick) % 2), tick % 3 * 100ms);
    game.wait(3s);
    EXPECT_NEAR(latest(), round % 2 == 0 ? 0.25 : 1, 2e-3);
  }
  set(ann, "half", 1, 0s);
  game.wait(2s);
  EXPECT_NEAR(latest(), 0.5, 2e-3);
  game.reconnect(ann);
  game.wait(3s);
  EXPECT_NEAR(latest(), 1, 2e-3);
}

TEST_F(ServerSnapshots, ANameThatTheClientLacksIsReportedOnce) {
  const Player& ann = join();
  for (int tick = 1; tick < 10; ++tick, game.wait(50ms))
    set(ann, "drunk", static_cast<float>(tick % 2), 0s);
  ASSERT_EQ(ann.problems.size(), 1);
  EXPECT_THAT(ann.problems[0].message, HasSubstr("drunk"));
}

TEST_F(ServerSnapshots, BadRequestsAreRefusedAndOneThatHasFadedOutFreesItsPlace) {
  const Player& ann = join();
  Server& server = *game.server;
  const auto long_name = [](std::size_t number) {
    return std::string(MixSnapshot::longest_name, static_cast<char>('a' + number));
  };
  EXPECT_EQ(server.set_snapshot(PlayerId{9}, "half", 1).error().code, Errc::disconnected);
  EXPECT_EQ(server.set_snapshot(ann.id, "", 1).error().code, Errc::bad_argument);
  EXPECT_EQ(server.set_snapshot(ann.id, "half", NAN).error().code, Errc::bad_argument);
  EXPECT_THAT(server.set_snapshot(ann.id, std::string(65, 'a'), 1).error().message,
              HasSubstr("64"));
  for (std::size_t number = 0; number < max_player_snapshots; ++number)
    set(ann, long_name(number), 1, 1000h);
  EXPECT_EQ(server.set_snapshot(ann.id, "half", 1).error().code, Errc::over_limit);
  game.wait(200ms);
  set(ann, long_name(0), 0, 100ms);
  game.wait(200ms);
  set(ann, "half", 7, 0s);
  game.wait(500ms);
  EXPECT_NEAR(volume(ann, 700ms), 0.5, 2e-3);
}

}  // namespace
}  // namespace earshot::test

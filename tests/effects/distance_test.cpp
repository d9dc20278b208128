// What the server's sounds gain from distance and surroundings: jumps, travel time and reverb.

#include <gmock/gmock.h>

#include <numeric>

#include "support/game.hpp"

namespace earshot::test {
namespace {

constexpr EntityId car{1};

class Jumps : public testing::Test {
 protected:
  Jumps() {
    game.files->add("tone", float_wav(sine(1000, 1)));
    server.place_entity(car, {0, 10, 0});
  }
  SoundId play(SoundOptions options) {
    options.loop = true;
    options.min_distance = 50;
    const SoundId sound = game.play("tone", options);
    game.wait(2s);
    return sound;
  }
  /// The largest change of pitch, as a fraction, since the last call.
  double sweep() {
    game.wait(1s);
    double most = 0;
    for (; measured < game.now() - 20ms; measured += 20ms) {
      most = std::max(
          most, std::abs(hertz_in(ann.left_by_the_clock(measured, measured + 20ms)) / 1000 - 1));
    }
    return most;
  }

  // A voice may play 0.2% fast or slow to follow the clock.
  static constexpr double steady = 0.003;
  Game game;
  Server& server = *game.server;
  Player& ann = game.join({.client = {.rules = {.doppler = 1}, .loading = Loading::in_step}});
  Time measured = 1s;
};

TEST_F(Jumps, AnEntityThatJumpsMakesNoSweepButOneThatMovesDoes) {
  play({.on = car});
  server.glide_entity(car, {0, 11, 0}, 0s);
  EXPECT_LT(sweep(), steady);
  server.glide_entity(car, {0, 14, 0}, 0s);
  server.place_entity(car, {0, 14, 0});
  EXPECT_LT(sweep(), steady) << "a host may place every entity on every tick";
  server.glide_entity(car, {0, 10, 0}, 0s);
  server.glide_entity(car, {0.5F, 10, 0}, 500ms);
  EXPECT_LT(sweep(), steady);
  server.place_entity(car, {0, 28, 0});
  EXPECT_LT(sweep(), steady) << "this is faster than sound";
  server.place_entity(car, {0, 27, 0});
  EXPECT_GT(sweep(), 0.01);
}

TEST_F(Jumps, AJumpWhosePacketIsLostIsStillAJump) {
  play({.on = car});
  ann.down.set_conditions({.loss = 1});
  server.glide_entity(car, {0, 15, 0}, 0s);
  for (int tick = 1; tick < 10; ++tick) {
    game.wait(50ms);
    ann.down.set_conditions({});
    server.place_entity(car, {static_cast<float>(tick) / 20, 15, 0});
  }
  EXPECT_LT(sweep(), steady);
}

TEST_F(Jumps, ASoundJumpsOnTheServerAndAnEntityOnTheClient) {
  const SoundId sound = play({.at = Vec3{0, 10, 0}});
  server.jump_sound(sound, {0, 12, 0});
  EXPECT_LT(sweep(), steady);
  server.set_position(sound, {0, 14, 0});
  EXPECT_GT(sweep(), 0.01);
  server.stop(sound);

  play({.on = car});
  measured = game.now();
  ann.client->place_entity(car, {0, 12, 0});
  EXPECT_LT(sweep(), steady) << "the host's first position is no movement";
  ann.client->jump_entity(car, {0, 14, 0});
  EXPECT_LT(sweep(), steady);
  ann.client->place_entity(car, {0, 16, 0});
  EXPECT_GT(sweep(), 0.01);
}

class TravelTime : public testing::Test {
 protected:
  TravelTime() {
    game.files->add("shot", float_wav(Signal(4800, 0.5)));
    game.files->add("hum", float_wav(Signal(96'000, 0.5)));
    game.wait(1s);
  }
  /// At full volume in the left ear, from this far away in time.
  static SoundOptions far(double seconds) {
    return {
        .at = Vec3{static_cast<float>(-343 * seconds), 0, 0}, .min_distance = 1500, .range = 3000};
  }
  [[nodiscard]] double heard(Time at) const { return ann.left(at, at + 1ms)[0]; }

  Fate fate{};
  Game game{{.on_verdict = [this](const Verdict& verdict) { fate = verdict.fate; }}};
  Player& ann = game.join({.client = {.rules = {.travel_time = 1}, .loading = Loading::in_step}});
};

TEST_F(TravelTime, AFarShotIsHeardLateAndWholeLongAfterTheServerHasEndedIt) {
  for (const double seconds : {0.1, 0.5, 3.0}) {
    const Time began = game.now();
    game.play("shot", far(seconds));
    game.wait(3500ms);
    const View after = ann.left(began, began + 3400ms);
    EXPECT_NEAR(static_cast<double>(onset(after, 0.25)), seconds * 48'000, 6);
    EXPECT_NEAR(std::accumulate(after.begin(), after.end(), 0.0), 4800 * 0.5, 1);
    EXPECT_EQ(fate, Fate::heard);
  }
}

TEST_F(TravelTime, ChangesAndTheStopComeJustAsLate) {
  for (const bool merged : {false, true}) {
    const Time arrives = game.now() + 2s;
    SoundOptions options = far(2);
    options.merged_loop = merged;
    const SoundId sound = game.play("hum", options);
    game.wait(300ms);
    game.server->set_volume(sound, 0.5F);
    game.server->set_pitch(sound, 1.2F);
    game.wait(300ms);
    game.server->set_volume(sound, 1, 400ms);
    game.wait(600ms);
    game.server->stop(sound);
    game.wait(2500ms);
    EXPECT_EQ(peak(ann.left(arrives - 2s, arrives - 20ms)), 0);
    EXPECT_NEAR(heard(arrives + 250ms), 0.5, 0.01);
    EXPECT_NEAR(heard(arrives + 550ms), 0.25, 0.01);
    EXPECT_NEAR(heard(arrives + 800ms), 0.375, 0.015);
    EXPECT_NEAR(heard(arrives + 1150ms), 0.5, 0.01);
    EXPECT_EQ(peak(ann.left(arrives + 1250ms, arrives + 1500ms)), 0);
  }
}

TEST_F(TravelTime, TheTravelLeavesTimeForALostPacketToBeSentAgain) {
  ann.down.set_conditions({.loss = 1});
  game.play("shot", far(1));
  game.wait(400ms);
  ann.down.set_conditions({});
  game.wait(1500ms);
  EXPECT_NEAR(peak(ann.left(1900ms, 2300ms)), 0.5, 0.1);
  EXPECT_EQ(fate, Fate::heard);
}

TEST_F(TravelTime, ThePlayersOwnSoundsAreNotDelayed) {
  game.server->set_player_entity(ann.id, car);
  game.server->place_entity(car, {-343, 0, 0});
  game.play("shot", {.on = car, .range = 3000});
  game.wait(500ms);
  EXPECT_NEAR(heard(1050ms), 0.5, 0.01);
  ASSERT_TRUE(ann.client->predict(PredictionKey{1}, "shot", far(1)));
  game.wait(100ms);
  EXPECT_NEAR(ann.left_by_the_clock(1550ms, 1551ms)[0], 0.5, 0.01);
}

TEST(Surroundings, ASoundsReverbFactorScalesItsTailAndSurvivesASave) {
  const auto tail = [](float reverb) {
    Game game;
    game.files->add("burst", float_wav(noise(4800)));
    const Player& ann = game.join();
    game.server->set_environment(ann.id, environments::hall);
    game.play("burst", {.volume = 0.2F, .delay = 1s, .reverb = reverb});
    EXPECT_TRUE(game.server->restore(game.server->save(0s), 0s));
    game.wait(1700ms);
    return rms(ann.left(1200ms, 1600ms));
  };
  const double usual = tail(1);
  EXPECT_GT(usual, 1e-4);
  EXPECT_LT(tail(0), usual / 1000);
  EXPECT_NEAR(tail(0.5F) / usual, 0.5, 0.01);
  EXPECT_NEAR(tail(100) / usual, max_reverb, 0.05);
  EXPECT_THAT(Game{}.server->play("burst", {.reverb = NAN}).error().message,
              testing::HasSubstr("reverb"));
}

TEST(Surroundings, AnEnvironmentsCutoffReachesThePlayerAndIsClamped) {
  Game game;
  game.files->add("tone", float_wav(sine(200, 1)));
  const Player& ann = game.join();
  game.play("tone", {.loop = true});
  const auto level = [&](float cutoff) {
    game.server->set_environment(ann.id, {.cutoff = cutoff});
    game.wait(2s);
    return fit_tone(ann.left(game.now() - 400ms, game.now() - 200ms), 200).level;
  };
  const double lowest = level(50);
  EXPECT_LT(lowest, 0.05);
  EXPECT_NEAR(level(1e9F), 0.5, 1e-3);
  EXPECT_NEAR(level(NAN), 0.5, 1e-3);
  EXPECT_NEAR(level(-1), lowest, 1e-4);
}

}  // namespace
}  // namespace earshot::test

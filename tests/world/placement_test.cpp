#include <gmock/gmock.h>

#include "support/game.hpp"

namespace earshot::test {
namespace {

constexpr double centred = 0.70711;

class Placement : public testing::Test {
 protected:
  explicit Placement(ServerOptions options = {}) : game{std::move(options)} {
    game.files->add("tone.wav", float_wav(sine(200, 1)));
  }

  /// The gains of a sound in each ear, once they have settled.
  std::pair<double, double> gains(const Player& player) {
    game.wait(600ms);
    const Time end = game.now() - 100ms;
    return {2 * fit_tone(player.left(end - 200ms, end), 200).level,
            2 * fit_tone(player.right(end - 200ms, end), 200).level};
  }
  std::pair<double, double> gains(const Player& player, const SoundOptions& options) {
    const SoundId sound = game.play("tone.wav", options);
    const auto heard = gains(player);
    game.server->stop(sound);
    return heard;
  }
  static auto are(double left, double right) {
    return testing::Pair(testing::DoubleNear(left, 2e-3), testing::DoubleNear(right, 2e-3));
  }

  Game game;
};

TEST_F(Placement, ASoundWithNoPlaceIsHeardAtItsOwnLevelInBothEars) {
  EXPECT_THAT(gains(game.join({.at = {500, 0, 0}}), {.volume = 0.8F}), are(0.8, 0.8));
}

TEST_F(Placement, PanKeepsThePowerAndDistanceHalvesTheLevel) {
  const Player& ann = game.join();
  EXPECT_THAT(gains(ann, {.at = Vec3{1, 0, 0}}), are(0, 1));
  EXPECT_THAT(gains(ann, {.at = Vec3{-2, 0, 0}}), are(0.5, 0));
  EXPECT_THAT(gains(ann, {.at = Vec3{0, 4, 0}}), are(centred / 4, centred / 4));
  EXPECT_THAT(gains(ann, {.at = Vec3{0, 0, 0}}), are(centred, centred));
  EXPECT_THAT(gains(ann, {.at = Vec3{3, 0, 4}, .min_distance = 5}),
              are(std::sqrt(0.2), std::sqrt(0.8)));
  EXPECT_THAT(gains(ann, {.at = Vec3{49.9F, 0, 0}, .min_distance = 25, .range = 50}), are(0, 0));
}

TEST_F(Placement, AGameCanChooseLinearRules) {
  const Player& ann =
      game.join({.client = {.rules = {.curve = DistanceCurve::linear, .pan = PanLaw::linear},
                            .loading = Loading::in_step}});
  EXPECT_THAT(gains(ann, {.at = Vec3{0, 20, 0}, .min_distance = 10, .range = 50}),
              are(0.375, 0.375));
}

TEST_F(Placement, AStereoFileIsPlacedLikeAMonoOne) {
  const Signal tone = sine(200, 1);
  game.files->add("tone.wav", float_wav(interleave({tone, Signal(tone.size())}), 48'000, 2));
  const Player& ann = game.join();
  EXPECT_THAT(gains(ann, {}), are(1, 0));
  EXPECT_THAT(gains(ann, {.at = Vec3{1, 0, 0}}), are(0, 0.5));
  EXPECT_THAT(gains(ann, {.at = Vec3{-1, 0, 0}}), are(0.5, 0));
}

TEST_F(Placement, ASuddenTurnIsHeardAtOnceAndDoesNotClick) {
  const Player& ann = game.join();
  game.play("tone.wav", {.at = Vec3{1, 0, 0}, .loop = true});
  game.wait(501ms);
  const Time turned = ann.client->heard_time().value_or(0s);
  ann.client->set_listener({.ahead = Vec3{0, -1, 0}});
  EXPECT_THAT(gains(ann), are(1, 0));
  EXPECT_GT(peak(ann.left(turned, turned + 35ms)), 0.4);
  EXPECT_LT(std::max(sharpest_bend(ann.left(1ms, 1s)), sharpest_bend(ann.right(1ms, 1s))), 0.002);
}

TEST_F(Placement, AGlideAndPlacesOnEveryTickAreBothHeardOnTime) {
  const Player& ann = game.join();
  const EntityId cart{7};
  for (const bool glides : {true, false}) {
    const Time start = game.now();
    game.server->glide_entity(cart, {-4, 3, 0}, 0s);
    const SoundId sound = game.play("tone.wav", {.on = cart, .loop = true, .min_distance = 10});
    if (glides) game.server->glide_entity(cart, {4, 3, 0}, 4s);
    for (int tick = 1; tick <= 90; ++tick) {
      game.wait(50ms);
      if (!glides)
        game.server->place_entity(cart,
                                  {std::min(-4 + 0.1F * static_cast<float>(tick), 4.0F), 3, 0});
    }
    game.server->stop(sound);
    for (Time time = 100ms; time < 4s; time += 130ms) {
      const double x = -4 + 2 * std::chrono::duration<double>{time}.count();
      const double level = fit_tone(ann.right(start + time - 10ms, start + time + 10ms), 200).level;
      EXPECT_NEAR(2 * level, std::sqrt((1 + x / std::hypot(x, 3)) / 2), 0.01)
          << glides << " " << time.count();
    }
  }
}

TEST_F(Placement, ATeleportIsNotHeardFlyingPast) {
  const Player& ann = game.join();
  game.server->place_entity(EntityId{1}, {-40, 0, 0});
  game.play("tone.wav", {.on = EntityId{1}, .loop = true});
  game.wait(500ms);
  game.server->place_entity(EntityId{1}, {40, 0, 0});
  EXPECT_THAT(gains(ann), are(0, 0.025));
  EXPECT_LT(std::max(peak(ann.left(0s, 1s)), peak(ann.right(0s, 1s))), 0.0126);
}

TEST_F(Placement, AConeIsLoudestAlongItsDirectionAndCanTurn) {
  const Player& ann = game.join();
  const SoundId sound = game.play(
      "tone.wav", {.at = Vec3{1, 0, 0}, .loop = true, .cone = Cone{{-1, 0, 0}, 90, 270, 0.25}});
  EXPECT_THAT(gains(ann), are(0, 1));
  game.server->set_direction(sound, {0, 5, 0});
  EXPECT_THAT(gains(ann), are(0, 0.625));
  game.server->set_direction(sound, {1, 0, 0});
  EXPECT_THAT(gains(ann), are(0, 0.25));
}

TEST_F(Placement, DopplerIsOffUnlessAskedForAndThenShiftsAsInAir) {
  game.files->add("horn.wav", float_wav(sine(1000, 1)));
  const Player& plain = game.join();
  const Player& ann = game.join({.client = {.rules = {.doppler = 1}, .loading = Loading::in_step}});
  game.server->place_entity(EntityId{1}, {-68.6F, 0, 0});
  game.server->glide_entity(EntityId{1}, {68.6F, 0, 0}, 4s);  // A tenth of the speed of sound.
  game.play("horn.wav", {.on = EntityId{1}, .loop = true, .min_distance = 100, .range = 200});
  game.wait(5500ms);
  EXPECT_NEAR(fit_tone(plain.left(1s, 1500ms), 1000).level, 0.5, 0.01);
  EXPECT_NEAR(fit_tone(ann.left(1s, 1500ms), 1000 / 0.9).level, 0.5, 0.01);
  EXPECT_NEAR(fit_tone(ann.right(3s, 3500ms), 1000 / 1.1).level, 0.5, 0.01);
  EXPECT_NEAR(fit_tone(ann.right(4900ms, 5400ms), 1000).level, 0.5, 0.01);
}

TEST_F(Placement, TheHostsOwnPlaceForAnEntityWins) {
  const Player& ann = game.join();
  game.server->place_entity(EntityId{1}, {1, 0, 0});
  game.play("tone.wav", {.on = EntityId{1}, .loop = true});
  EXPECT_THAT(gains(ann), are(0, 1));
  ann.client->place_entity(EntityId{1}, {-1, 0, 0});
  game.server->glide_entity(EntityId{1}, {3, 0, 0}, 1s);
  EXPECT_THAT(gains(ann), are(1, 0));
}

class PlacementByClients : public Placement {
 protected:
  PlacementByClients()
      : Placement{{.replicate_entities = false, .only_clients_know_places = true}} {}
};

TEST_F(PlacementByClients, ALoopFollowsAnEntityThatComesBackIntoTheHostsSnapshots) {
  const Player& ann = game.join();
  ann.client->place_entity(EntityId{1}, {1, 0, 0});
  game.play("tone.wav", {.on = EntityId{1}, .loop = true});
  game.wait(300ms);
  ann.client->remove_entity(EntityId{1});
  EXPECT_THAT(gains(ann), are(0, 1));
  ann.client->place_entity(EntityId{1}, {-2, 0, 0});
  EXPECT_THAT(gains(ann), are(0.5, 0));
}

TEST_F(PlacementByClients, ASoundOnAnEntityThatNobodyHasPlacedWaitsForAPlace) {
  const Player& ann = game.join();
  game.play("tone.wav", {.on = EntityId{1}, .loop = true});
  EXPECT_THAT(gains(ann), are(0, 0));
  ann.client->place_entity(EntityId{1}, {-1, 0, 0});
  EXPECT_THAT(gains(ann), are(1, 0));
}

TEST_F(Placement, RemovingAnEntityEndsItsLoopsAndLeavesItsDeathCry) {
  const Player& ann = game.join();
  game.files->add("hum.wav", float_wav(sine(300, 1)));
  game.server->place_entity(EntityId{1}, {1, 0, 0});
  const SoundId hum = game.play("hum.wav", {.on = EntityId{1}, .loop = true});
  game.wait(1s);
  game.play("tone.wav", {.on = EntityId{1}});
  game.server->remove_entity(EntityId{1});
  game.server->place_entity(EntityId{1}, {-1, 0, 0});  // The id now names another.
  EXPECT_THAT(gains(ann), are(0, 1));
  EXPECT_GT(fit_tone(ann.right(1100ms, 1500ms), 200).sinad_db, 90);
  EXPECT_FALSE(game.server->is_playing(hum));
}

TEST_F(Placement, NumbersThatAreNotFiniteChangeNothing) {
  const Player& ann = game.join();
  const SoundId sound = game.play("tone.wav", {.at = Vec3{1, 0, 0}, .loop = true});
  for (const float bad : {NAN, INFINITY, -INFINITY}) {
    for (const SoundOptions& options :
         {SoundOptions{.volume = bad}, {.pitch = bad}, {.at = Vec3{0, bad, 0}}}) {
      EXPECT_THAT(game.server->play("tone.wav", options).error().message,
                  testing::StartsWith("tone.wav: its "));
    }
    game.server->set_volume(sound, bad);
    game.server->set_pitch(sound, bad);
    game.server->set_position(sound, {bad, 0, 0});
    game.server->place_player(ann.id, {bad, 0, 0});
    ann.client->set_bus_volume(Bus::effects, bad);
    ann.client->set_listener({.at = {bad, 0, 0}, .ahead = Vec3{bad, 0, 0}});
    ann.client->set_listener({.ahead = Vec3{}});
    EXPECT_THAT(gains(ann), are(0, 1));
  }
}

class PlacementInAnotherSpace : public Placement {
 protected:
  // Centimetres, left-handed: x ahead, y to the right, z up.
  static constexpr Space space{.units_per_metre = 100, .right = {0, 1, 0}, .ahead = {1, 0, 0}};
  PlacementInAnotherSpace() : Placement{{.space = space, .replicate_entities = false}} {}
  const Player& ann = game.join({.client = {.space = space, .loading = Loading::in_step}});
};

TEST_F(PlacementInAnotherSpace, TheHostsAxesAndUnitsAreUsed) {
  EXPECT_THAT(gains(ann, {.at = Vec3{0, 200, 0}}), are(0, 0.5));
  ann.client->set_listener({.at = {400, 0, 0}, .ahead = Vec3{0, 1, 0}});
  EXPECT_THAT(gains(ann, {.at = Vec3{0, 0, 0}, .min_distance = 200}), are(0, 0.5));
}

TEST_F(PlacementInAnotherSpace, EntitiesAreNotReplicatedIfTheHostSaysSo) {
  game.server->place_entity(EntityId{1}, {0, 100, 0});
  game.play("tone.wav", {.on = EntityId{1}, .loop = true});
  game.wait(1s);
  game.server->place_entity(EntityId{1}, {0, -100, 0});
  EXPECT_THAT(gains(ann), are(0, 1));
}

}  // namespace
}  // namespace earshot::test

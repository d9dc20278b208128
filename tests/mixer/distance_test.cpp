// What tells near from far, and how the listener and the emitters move.

#include <gmock/gmock.h>

#include "support/listening.hpp"

namespace earshot::test {
namespace {

TEST(Distance, FarSoundsAreWetter) {
  for (const bool merged : {false, true}) {
    std::vector<double> wetness;
    for (const float metres : {2.0F, 50.0F}) {
      Game game;
      game.files->add("noise.wav", float_wav(noise(96'000)));
      const Player& dry = game.join();
      const Player& wet = game.join();
      game.server->set_environment(wet.id, environments::hall);
      game.play("noise.wav", {.at = Vec3{0, metres, 0}, .merged_loop = merged});
      game.wait(2s);
      Signal tail(48'000);
      std::ranges::transform(wet.left(800ms, 1800ms), dry.left(800ms, 1800ms), tail.begin(),
                             std::minus{});
      wetness.push_back(decibels(rms(tail) / rms(dry.left(800ms, 1800ms))));
    }
    EXPECT_NEAR(wetness[1] - wetness[0], 14, 0.2) << merged;
  }
}

TEST(Distance, AirDullsFarSoundsOnlyIfAsked) {
  Game game;
  game.files->add("high.wav", float_wav(sine(8000, 1)));
  game.files->add("low.wav", float_wav(sine(500, 1)));
  const Player& plain = game.join();
  const Player& airy = game.join(on_speakers(Speakers::stereo, {.air_absorption = 1}));
  for (const auto& [metres, loss] : {std::pair{3.0F, 0.0}, {100.0F, -11.0}}) {
    for (const char* name : {"high.wav", "low.wav"})
      game.play(name, {.at = Vec3{0, metres, 0}, .min_distance = 200, .range = 400});
    game.wait(1s);
    EXPECT_NEAR(level_now(game, plain, 8000), 0.3536, 1e-3);
    EXPECT_NEAR(decibels(level_now(game, airy, 8000) / 0.3536), loss, 1.5);
    EXPECT_NEAR(level_now(game, airy, 500), 0.3536, 1e-3);
  }
}

TEST(Movement, AMarkedJumpMakesNoDopplerSweep) {
  Game game;
  game.files->add("tone.wav", float_wav(sine(1000, 1)));
  std::array<Player*, 3> players{};
  for (Player*& player : players)
    player = &game.join(on_speakers(Speakers::stereo, {.doppler = 1}));
  game.server->place_entity(EntityId{1}, {0, 10, 0});
  game.play("tone.wav", {.on = EntityId{1}, .loop = true, .min_distance = 20});
  game.wait(500ms);
  players[0]->client->set_listener({.at = {0, 5, 0}});
  players[1]->client->set_listener({.at = {0, 5, 0}, .jumped = true});
  players[1]->client->set_listener({.at = {0, 5, 0}});
  players[2]->client->jump_entity(EntityId{1}, {0, 5, 0});
  game.wait(600ms);
  EXPECT_LT(fit_tone(players[0]->left(200ms, 1s), 1000).sinad_db, 10);
  EXPECT_GT(fit_tone(players[1]->left(200ms, 1s), 1000).sinad_db, 90);
  EXPECT_GT(fit_tone(players[2]->left(200ms, 1s), 1000).sinad_db, 90);
}

TEST(Movement, ABlockBetweenTheGamesCallsHearsNothingOfHalfAMove) {
  Game game;
  game.files->add("level.wav", float_wav(Signal(4800, 0.5)));
  Client& client = *game.join(on_speakers(Speakers::stereo, {.doppler = 1})).client;
  game.server->place_entity(EntityId{1}, {0, 1, 0});
  game.play("level.wav", {.on = EntityId{1}, .loop = true});
  game.wait(300ms);

  // The player rides with the sound, so that only half a move would change what they hear.
  Signal block(512);
  const auto expect_no_change = [&] {
    client.render(block);
    EXPECT_LT(largest_difference(block, Signal(512, 0.35355F)), 1e-4);
  };
  for (float x = 3; x < 60; x += 3) {
    client.set_listener({.at = {x, 0, 0}});
    expect_no_change();
    client.place_entity(EntityId{1}, {x, 1, 0});
    expect_no_change();
    client.update();
    expect_no_change();
  }
}

}  // namespace
}  // namespace earshot::test

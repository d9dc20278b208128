// A player who has several places and entities on the server.

#include <gmock/gmock.h>

#include "support/solo.hpp"

namespace earshot::test {
namespace {

class SplitPlayer : public testing::Test {
 protected:
  SplitPlayer() {
    tone_files(game.files);
    game.server->set_player_places(ann.id, places);
    ann.client->set_listeners(std::array{Listener{.at = places[0]}, Listener{.at = places[1]},
                                         Listener{.at = places[2]}, Listener{.at = places[3]}});
  }
  void hum(const char* name, Vec3 at) const {
    game.play(name, {.at = at, .loop = true, .min_distance = 10, .range = 50});
  }
  [[nodiscard]] double level(double hertz) const {
    return fit_tone(ann.left_by_the_clock(game.now() - 100ms, game.now()), hertz).level;
  }

  static constexpr std::array places{Vec3{}, Vec3{0, 4, 0}, Vec3{1000, 0, 0}, Vec3{0, 0, 900}};
  static constexpr double from_ahead = 0.0707;
  std::map<std::string, Vec3> asked_from;
  Game game{{.occlusion = [this](std::span<HearingQuery> queries) {
    for (const HearingQuery& query : queries) asked_from[std::string{query.name}] = query.listener;
  }}};
  Player& ann = game.join();
};

TEST_F(SplitPlayer, IsSentWhateverReachesAnyPlaceOnce) {
  hum("200.wav", {0, 5, 0});
  hum("300.wav", {1000, 1, 0});
  hum("500.wav", {500, 0, 0});
  game.wait(500ms);
  EXPECT_NEAR(level(200), from_ahead, 1e-3);
  EXPECT_NEAR(level(300), from_ahead, 1e-3);
  EXPECT_FALSE(ann.was_told("500.wav"));
  EXPECT_THAT(asked_from, testing::ElementsAre(testing::Pair("200.wav", places[1]),
                                               testing::Pair("300.wav", places[2])));

  game.server->set_player_places(ann.id, {});
  game.server->set_player_places(ann.id, std::array{Vec3{}, Vec3{NAN, 0, 0}});
  game.server->set_player_places(ann.id, std::array<Vec3, max_listeners + 1>{});
  game.wait(500ms);
  EXPECT_NEAR(level(300), from_ahead, 1e-3);

  game.server->place_player(ann.id, {});
  game.wait(500ms);
  EXPECT_NEAR(level(200), from_ahead, 1e-3);
  EXPECT_LT(level(300), 1e-4);
}

TEST_F(SplitPlayer, HearsEachOwnEntityWithoutAPositionAndTakesThemToAnInstance) {
  const std::array own{EntityId{1}, EntityId{2}};
  game.server->set_player_entities(ann.id, own);
  for (const EntityId id : own) game.server->place_entity(id, {-5000, 0, 0});
  const Player& bob = game.join({.at = {-5000, 0, 0}});
  game.play("200.wav", {.on = own[0], .loop = true});
  game.play("300.wav", {.on = own[1], .loop = true});
  game.wait(500ms);
  EXPECT_NEAR(level(200), 0.1, 1e-3);
  EXPECT_NEAR(level(300), 0.1, 1e-3);

  game.server->set_instance(ann.id, InstanceId{3});
  game.server->set_player_entity(ann.id, own[0]);
  game.wait(500ms);
  EXPECT_NEAR(level(200), 0.1, 1e-3);
  EXPECT_LT(level(300), 1e-4);
  EXPECT_GT(peak(bob.left(200ms, 400ms)), 0.05);
  EXPECT_EQ(peak(bob.left(600ms, 800ms)), 0);
}

}  // namespace
}  // namespace earshot::test

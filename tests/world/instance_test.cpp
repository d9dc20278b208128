// Copies of one world do not hear each other.

#include <gmock/gmock.h>

#include "support/game.hpp"

namespace earshot::test {
namespace {

constexpr InstanceId first{1}, second{2};
constexpr EntityId door{1}, body{2};
constexpr Vec3 beside{-1, 0, 0};

class Instances : public testing::Test {
 protected:
  Instances() {
    game.files->add("hum.wav", float_wav(Signal(48'000, 0.5)));
    game.server->set_instance(ann.id, first);
    game.server->set_instance(bob.id, second);
  }

  /// The initials of those who hear something now.
  std::string hearers() {
    game.wait(400ms);
    std::string found;
    for (const auto& [player, letter] : {std::pair{&ann, 'a'}, {&bob, 'b'}, {&cat, 'c'}}) {
      if (peak(player->left_by_the_clock(game.now() - 100ms, game.now())) > 0) found += letter;
    }
    return found;
  }
  std::string hearers_of(SoundOptions options) {
    options.loop = true;
    const SoundId sound = game.play("hum.wav", options);
    std::string found = hearers();
    game.server->stop(sound);
    return found;
  }

  std::map<PlayerId, Fate> fates;
  Game game{{.on_verdict = [this](const Verdict& each) { fates[each.player] = each.fate; }}};
  Player &ann = game.join(), &bob = game.join(), &cat = game.join();
};

TEST_F(Instances, APlacedSoundStaysInItsOwnAndOthersAreNotToldOfIt) {
  EXPECT_EQ(hearers_of({.at = beside, .instance = first}), "a");
  EXPECT_FALSE(bob.was_told("hum.wav"));
  EXPECT_EQ(fates[bob.id], Fate::other_instance);
  EXPECT_EQ(hearers_of({.at = beside}), "c");
  EXPECT_EQ(hearers_of({.instance = second}), "b");
  EXPECT_EQ(hearers_of({.at = beside, .predicted = {{bob.id, PredictionKey{1}}}}), "b");
}

TEST_F(Instances, SomeSoundsAreHeardInAll) {
  EXPECT_EQ(hearers_of({}), "abc");
  EXPECT_EQ(hearers_of({.at = beside, .instance = every_instance}), "abc");
  EXPECT_EQ(hearers_of({.at = beside, .to = Audience::only({ann.id, bob.id})}), "ab");
}

TEST_F(Instances, SoundsGoAlongWithTheirEntityAndPlayersWithTheirBodies) {
  game.server->place_entity(door, beside);
  game.server->set_instance(door, first);
  const SoundId creak = game.play("hum.wav", {.on = door, .loop = true});
  EXPECT_EQ(hearers(), "a");
  game.server->set_instance(door, second);
  EXPECT_EQ(hearers(), "b");
  game.server->performances().set_instance(cat.id, second);
  EXPECT_EQ(hearers(), "bc");
  game.server->set_instance(creak, first);
  EXPECT_EQ(hearers(), "a");
  game.server->stop(creak);

  game.server->set_player_entity(bob.id, body);
  for (int life = 0; life < 2; ++life) {
    game.server->place_entity(body, beside);
    EXPECT_EQ(hearers_of({.on = body}), "bc");
    game.server->remove_entity(body);
    game.wait(50ms);
  }
  game.server->place_entity(body, beside);
  game.play("hum.wav", {.on = body, .loop = true});
  game.server->set_instance(bob.id, first);
  EXPECT_EQ(hearers(), "ab");
}

TEST_F(Instances, ADeathCryAndASnapshotEventStayInTheirEntitys) {
  for (const bool cries_first : {true, false}) {
    game.server->place_entity(door, beside);
    game.server->set_instance(door, first);
    game.wait(1s);
    game.server->raise_event(door, {EntityEvent::death, game.server->index("hum.wav").value()});
    if (cries_first) game.play("hum.wav", {.on = door});
    game.server->remove_entity(door);
    if (!cries_first) game.play("hum.wav", {.on = door});
    game.wait(50ms);
    EXPECT_EQ(game.server->event_for(ann.id, door).event, EntityEvent::death);
    EXPECT_EQ(game.server->event_for(cat.id, door).event, EntityEvent::none);
    EXPECT_EQ(hearers(), "a");
  }
}

TEST_F(Instances, AreSaved) {
  game.server->place_entity(door, beside);
  game.server->set_instance(door, first);
  game.play("hum.wav", {.on = door, .loop = true});
  const SoundId point = game.play("hum.wav", {.at = beside, .loop = true, .instance = second});
  const auto save = game.server->save(game.now());
  game.server->remove_entity(door);
  game.server->stop(point);
  EXPECT_EQ(hearers(), "");
  ASSERT_TRUE(game.server->restore(save, game.now()));
  EXPECT_EQ(hearers(), "ab");
  game.server->set_instance(door, second);
  EXPECT_EQ(hearers(), "b");
}

}  // namespace
}  // namespace earshot::test

// A live player's bends, controllers and pedals.

#include <random>

#include "support/two_servers.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;

class LiveControls : public testing::Test {
 protected:
  LiveControls() {
    for (const int layer : {0, 1}) live.set_instrument(layer, held_tone);
    game.pass(2s);
  }
  void midi(std::initializer_list<const char*> messages) {
    for (const char* message : messages) live.receive_midi(bytes_of(hex(message)));
  }
  /// The keys that Bob hears, once all has settled. Ann must hear the same.
  std::vector<int> sounding() {
    game.pass(500ms);
    std::vector<int> keys;
    for (int key = 60; key <= 84; ++key) {
      const bool is_heard = game.level(bob, key) > near_level / 2;
      EXPECT_EQ(game.level(ann, key) > near_level / 2, is_heard) << key;
      if (is_heard) keys.push_back(key);
    }
    return keys;
  }

  Concert game;
  Player& ann = game.enter();
  Player& bob = game.enter({}, {.latency = 40ms});
  LivePlayer live = ann.client->live();
};

TEST_F(LiveControls, ThePlayerHearsAChangeAtOnceAndAListenerInTimeWithTheNotes) {
  live.set_controller(0, Controller::expression, 0);
  live.note_on(0, 72);
  game.pass(1s);
  const auto wait_after = [&](const auto& act) {
    const Time from = game.now();
    act();
    game.pass(300ms);
    const auto ms = [&](const Player& player) {
      return static_cast<double>(onset(player.left_by_the_clock(from, from + 290ms), 1e-3)) / 48;
    };
    EXPECT_LT(ms(ann), 20);
    return ms(bob) - ms(ann);
  };
  const double for_control = wait_after([&] { live.set_controller(0, Controller::expression, 1); });
  live.note_off(0, 72);
  game.pass(500ms);
  EXPECT_NEAR(wait_after([&] { live.note_on(0, 72); }), for_control, 15);
}

TEST_F(LiveControls, ABendMovesOnlyItsLayerAndNumbersOutOfRangeDoNothing) {
  live.note_on(0, 60);
  live.note_on(1, 72);
  live.set_bend(0, 3);
  for (const float wrong : {NAN, 257.0F}) live.set_bend(0, wrong);
  for (const float wrong : {NAN, -0.1F, 1.1F}) live.set_controller(0, Controller::volume, wrong);
  live.set_bend(16, 1);
  live.set_sostenuto(-1, true);
  EXPECT_THAT(sounding(), ElementsAre(63, 72));
}

TEST_F(LiveControls, TheLastValueArrivesWhateverIsLostOrReordered) {
  live.note_on(0, 66);
  for (Player* player : {&ann, &bob})
    player->set_link({.latency = 30ms, .jitter = 150ms, .loss = 0.3, .duplication = 0.2});
  std::mt19937 random{1};
  for (int round = 0; round < 6; ++round) {
    int bend = 0;
    for (int count = 0; count < 40; ++count, game.pass(random() % 30 * 1ms))
      live.set_bend(0, static_cast<float>(bend = static_cast<int>(random() % 13) - 6));
    game.pass(1500ms);
    EXPECT_THAT(sounding(), ElementsAre(66 + bend));
  }
}

TEST_F(LiveControls, ReachThoseWhoComeLateWalkIntoRangeOrHearANewPerformance) {
  Player& far = game.enter({500, 0, 0});
  live.set_bend(0, 2);
  live.note_on(0, 60);
  game.pass(1s);
  live.set_controller(0, Controller::expression, 0.5F);
  game.pass(5s);
  const Player& late = game.enter();
  game.put(far, {});
  game.pass(2s);
  EXPECT_THAT(game.level(late, 62), is_near_level(0.25));
  EXPECT_THAT(game.level(far, 62), is_near_level(0.25));

  live.note_off(0, 60);
  live.set_controller(0, Controller::expression, 1);
  game.pass(12s);
  ASSERT_FALSE(game.host().find(ann.id).value().playing);
  live.note_on(0, 60);
  EXPECT_THAT(sounding(), ElementsAre(62));
  game.reconnect(ann);
  game.pass(2s);
  live.note_on(0, 60);
  EXPECT_THAT(sounding(), ElementsAre(62));
}

TEST_F(LiveControls, AWheelNeverStarvesNotesNorNotesAWheel) {
  const auto spin = [&](int count) {
    live.set_bend(0, static_cast<float>(std::sin(count / 7.0)));
    live.set_controller(0, Controller::modulation, static_cast<float>(count % 100) / 100);
    game.pass(5ms);
  };
  live.note_on(0, 60);
  // These notes alone take three quarters of the budget.
  for (int count = 0; count < 3000; spin(++count)) {
    if (count % 12 == 0) live.note_on(1, 84, count % 24 == 0 ? 120 : 10);
  }
  game.pass(300ms);
  EXPECT_EQ(game.notes_begun(bob), 1 + 250);

  for (int count = 0; count < 1200; ++count) {
    live.note_on(1, 84, 10);
    if (count == 1000) live.set_bend(0, 5);
    count < 1000 ? spin(count) : game.pass(5ms);
  }
  EXPECT_THAT(game.level(bob, 65), is_near_level());
}

TEST_F(LiveControls, SostenutoHoldsOnlyTheKeysThatWereDown) {
  live.note_on(0, 60);
  live.set_sostenuto(0, true);
  live.note_on(0, 72);
  live.set_sostenuto(0, true);
  for (const int key : {60, 72}) live.note_off(0, key);
  for (const bool down : {true, false}) live.set_sustain(0, down);
  EXPECT_THAT(sounding(), ElementsAre(60));
  live.set_sustain(0, true);
  live.set_sostenuto(0, false);
  EXPECT_THAT(sounding(), ElementsAre(60));
  live.set_sustain(0, false);
  EXPECT_THAT(sounding(), ElementsAre());
}

TEST_F(LiveControls, MidiBendsFollowTheirRangeAndAResetUndoesThem) {
  midi({"903c64", "e07f7f"});
  EXPECT_THAT(sounding(), ElementsAre(62));
  midi({"b06500", "b06400", "b0060c"});
  EXPECT_THAT(sounding(), ElementsAre(72));
  midi({"b07900"});
  EXPECT_THAT(sounding(), ElementsAre(60));
}

TEST_F(LiveControls, MidiChannelModesEndNotesAsTheSpecificationSays) {
  midi({"b0407f", "903c64", "914864", "b07b00", "b17d00"});
  EXPECT_THAT(sounding(), ElementsAre(60)) << "the pedal outlasts All Notes Off";
  midi({"b07800"});
  EXPECT_THAT(sounding(), ElementsAre()) << "but not All Sound Off";
  midi({"903c64", "803c00"});
  EXPECT_THAT(sounding(), ElementsAre(60)) << "which leaves it down";
  midi({"904064", "b0427f", "804000", "904864", "b07900"});
  EXPECT_THAT(sounding(), ElementsAre(72)) << "a reset lifts both pedals, and no key";
}

TEST_F(LiveControls, ATakeHoldsThemFromItsFirstNote) {
  live.start_take();
  midi({"b00008", "c013", "b05b7f"});
  live.set_portamento(0, 250ms);
  game.pass(1s);
  live.note_on(0, 60);
  game.pass(1s);
  midi({"d040", "a03c7f", "b0017f", "b0437f", "f07f7f04010020f7", "e00000"});
  live.note_on(0, 67);
  game.pass(1s);
  const Song take = live.finish_take();
  ASSERT_TRUE(check_song(take));
  const Track& track = take.tracks.at(0);
  EXPECT_EQ(track.variation, 8);
  EXPECT_EQ(track.notes.at(0).glide, 0);
  EXPECT_EQ(track.notes.at(1).glide, -7);
  EXPECT_EQ(track.notes[1].glide_ms, 250);
  const Controls& controls = *track.controls;
  EXPECT_EQ(controls.position(Controller::reverb, Seconds{0}), 1);
  EXPECT_EQ(controls.bend.at(Seconds{1.1}), -2);
  for (const auto& [controller, position] : {std::pair{Controller::pressure, 0.5},
                                             {key_pressure(60), 1},
                                             {Controller::modulation, 1},
                                             {Controller::soft_pedal, 1},
                                             {Controller::master_volume, 0.25}}) {
    EXPECT_EQ(controls.position(controller, Seconds{0.9}), resting_position(controller));
    EXPECT_NEAR(controls.position(controller, Seconds{1.1}), position, 0.01);
  }
}

TEST_F(LiveControls, RandomMidiLeavesNoNoteHangingAndAValidTake) {
  live.start_take();
  std::mt19937 random{1};
  for (int count = 0; count < 4000; ++count) {
    std::vector<std::uint8_t> message(random() % 8 == 0 ? random() % 12 : 3);
    for (std::uint8_t& byte : message) byte = static_cast<std::uint8_t>(random() % 131);
    if (!message.empty()) message[0] = static_cast<std::uint8_t>(random() & 0xf1);
    live.receive_midi(message);
    if (count % 8 == 0) game.pass(5ms);
  }
  live.release_all();
  game.pass(1s);
  EXPECT_TRUE(check_song(live.finish_take()));
  EXPECT_THAT(game.problems, testing::IsEmpty());
  EXPECT_EQ(peak(bob.left_by_the_clock(game.now() - 200ms, game.now() - 10ms)), 0);
}

TEST_F(TwoServers, LiveControlsCrossAndALostOneIsMadeGood) {
  LivePlayer live = ann.client->live();
  live.set_instrument(0, held_tone);
  pass(2s);
  live.set_bend(0, 2);
  live.note_on(0, 60);
  pass(200ms);
  EXPECT_THAT(there.level(*bob, 62), is_near_level());
  live.set_bend(0, 7);
  pass(250ms);
  EXPECT_THAT(there.level(*bob, 67), is_near_level());
  link.set_conditions({.loss = 1});
  live.set_bend(0, 0);
  pass(100ms);
  link.set_conditions({});
  pass(2300ms);
  EXPECT_THAT(there.level(*bob, 60), is_near_level());
}

}  // namespace
}  // namespace earshot::test

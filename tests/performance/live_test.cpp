#include <ranges>

#include "earshot/keyboard.hpp"
#include "support/concert.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;

LivePlayer live_of(const Player& player, Instrument instrument = held_tone) {
  LivePlayer live = player.client->live();
  for (const int layer : {0, 1}) live.set_instrument(layer, instrument);
  return live;
}

/// How long after `from` the player first hears something, in milliseconds.
double wait_ms(const Player& player, Time from) {
  return static_cast<double>(onset(player.left_by_the_clock(from, from + 390ms), 1e-3)) / 48;
}

/// Strikes a short note on each of the instruments, and returns when.
Time tap(Concert& game, const std::vector<std::pair<LivePlayer, int>>& hands) {
  const Time pressed = game.now();
  for (auto [live, key] : hands) live.note_on(0, key);
  game.pass(40ms);
  for (auto [live, key] : hands) live.note_off(0, key);
  game.pass(363ms);
  return pressed;
}

TEST(Live, ThePlayerHearsANoteInTheNextBlockAndAListenerSoonAfterInTheSameRhythm) {
  Concert game;
  const LinkConditions link{.latency = 40ms, .jitter = 20ms, .loss = 0.05};
  Player& ann = game.enter({}, link);
  Player& bob = game.enter({}, link);
  const LivePlayer live = live_of(ann);
  game.pass(3s);
  std::vector<double> lags;
  for (int count = 0; count < 50; ++count) {
    const Time pressed = tap(game, {{live, 72}});
    EXPECT_LT(wait_ms(ann, pressed), 16);
    EXPECT_LT(wait_ms(bob, pressed), 80 + 65);
    lags.push_back(wait_ms(bob, pressed) - wait_ms(ann, pressed));
  }
  const auto stumbles = std::ranges::count_if(std::views::iota(1, 50), [&](int index) {
    return std::abs(lags[index] - lags[index - 1]) > 2;
  });
  EXPECT_LE(stumbles, 4) << "a note whose first copies are lost counts twice";
}

TEST(Live, AKeyDoesNotStackAndEachLayerHasItsOwnPedal) {
  Concert game;
  Player& ann = game.enter();
  Player& bob = game.enter();
  LivePlayer live = live_of(ann);
  game.pass(1s);
  live.set_sustain(0, true);
  for (int count = 0; count < 3; ++count, game.pass(100ms)) live.note_on(0, 60);
  live.note_on(0, 72);
  live.note_on(1, 84);
  game.pass(100ms);
  live.note_off(0, 60);
  live.note_off(1, 84);
  game.pass(5s);
  for (const Player* player : {&ann, &bob}) {
    EXPECT_THAT(game.level(*player, 60), is_near_level());
    EXPECT_THAT(game.level(*player, 84), is_silent());
  }
  live.set_sustain(0, false);
  game.pass(400ms);
  for (const Player* player : {&ann, &bob}) {
    EXPECT_THAT(game.level(*player, 60), is_silent());
    EXPECT_THAT(game.level(*player, 72), is_near_level());
  }
}

TEST(Live, NoNoteHangsWhateverIsLostOrReordered) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Concert game;
    game.seed = seed;
    const LinkConditions link{.latency = 30ms, .jitter = 150ms, .loss = 0.4, .duplication = 0.2};
    Player& ann = game.enter({}, link);
    Player& bob = game.enter({}, link);
    LivePlayer live = live_of(ann);
    game.pass(2s);
    std::mt19937_64 random{seed};
    for (int count = 0; count < 200; ++count, game.pass(random() % 50 * 1ms)) {
      const auto key = static_cast<int>(60 + random() % 6);
      random() % 2 == 0 ? live.note_on(0, key) : live.note_off(0, key);
    }
    live.release_all();
    game.pass(2500ms);
    EXPECT_GT(game.notes_begun(bob), 60);
    EXPECT_EQ(std::ssize(game.heard[bob.id]), 2 * game.notes_begun(bob));
    EXPECT_EQ(peak(bob.left_by_the_clock(game.now() - 200ms, game.now() - 10ms)), 0);
  }
}

TEST(Live, AHeldNoteEndsWhenEitherLinkDiesAndANewcomerPicksOneUp) {
  Concert game;
  Player& ann = game.enter();
  Player& bob = game.enter();
  game.pass(1s);
  live_of(ann).note_on(0, 69);
  game.pass(1s);
  Player& cat = game.enter();
  bob.down.set_conditions({.loss = 1});
  game.pass(6s);
  EXPECT_THAT(game.level(bob, 69), is_silent());
  EXPECT_THAT(game.level(cat, 69), is_near_level());
  ann.up.set_conditions({.loss = 1});
  game.pass(3500ms);
  EXPECT_THAT(game.level(cat, 69), is_silent());
}

TEST(Live, ANoteMayOvertakeTheStopOfASongAndNoneReturnsAfterTheHostsStop) {
  Concert game;
  Player& ann = game.enter({}, {.jitter = 30ms});
  Player& bob = game.enter();
  LivePlayer live = live_of(ann);
  for (int round = 0; round < 8; ++round) {
    ASSERT_TRUE(ann.client->performer().play(drone(60)));
    game.pass(1s);
    ann.client->performer().stop();
    live.note_on(0, 72);
    game.pass(600ms);
    EXPECT_THAT(game.level(bob, 72), is_near_level());
    game.host().stop(ann.id);
    game.pass(500ms);
    const std::ptrdiff_t begun = game.notes_begun(bob);
    live.note_off(0, 72);
    game.pass(500ms);
    EXPECT_EQ(game.notes_begun(bob), begun);
    EXPECT_FALSE(game.host().find(ann.id).value().playing);
  }
}

TEST(Live, ABandIsAlignedForListenersWhileMembersHearEachOtherAsSoonAsTheyCan) {
  Concert game;
  Player& ann = game.enter({-4, 0, 0}, {.latency = 10ms});
  Player& bob = game.enter({4, 0, 0}, {.latency = 150ms, .jitter = 10ms});
  Player& mate = game.enter({}, {.latency = 10ms});
  Player& fan = game.enter({}, {.latency = 10ms});
  for (const Player* member : {&ann, &bob, &mate}) game.host().set_band(member->id, BandId{1});
  const std::vector<std::pair<LivePlayer, int>> hands{{live_of(ann), 72}, {live_of(bob), 72}};
  game.pass(3s);
  tap(game, hands);
  for (int count = 0; count < 5; ++count) {
    const Time pressed = tap(game, hands);
    fan.realign();
    const Time from = pressed - fan.client->delay();
    const std::ptrdiff_t apart =
        onset(fan.left(from, from + 380ms), 1e-3) - onset(fan.right(from, from + 380ms), 1e-3);
    EXPECT_LT(std::abs(apart), 5 * 48);
    EXPECT_GT(wait_ms(fan, pressed), 160);
    EXPECT_LT(wait_ms(mate, pressed), 60);
  }
}

TEST(Live, OverItsBudgetsTheQuietNotesGoFirstForPlayerAndListenerAlike) {
  Concert game{
      {.performances = {.allowed = true, .budget = {.bytes_per_second = 120, .voices = 2}}}};
  Player& ann = game.enter();
  Player& bob = game.enter();
  ASSERT_TRUE(ann.client->musicians().say_hello());
  LivePlayer live = live_of(ann);
  game.pass(1s);
  for (const auto& [key, velocity] : {std::pair{60, 100}, {66, 40}, {72, 100}, {84, 30}})
    live.note_on(0, key, velocity);
  game.pass(500ms);
  EXPECT_THAT(game.level(bob, 72), is_near_level());
  EXPECT_EQ(bob.client->stats().mixer.mixed_voices, 2);
  live.release_all();
  game.pass(500ms);
  game.heard.clear();

  for (int count = 0; count < 400; ++count, game.pass(30ms))
    live.note_on(0, 60, count % 5 == 0 ? 120 : 30);
  game.pass(500ms);
  const auto loud = [](const auto& each) { return each.first.on && each.first.velocity == 120; };
  EXPECT_EQ(std::ranges::count_if(game.heard[bob.id], loud), 80);
  EXPECT_LT(game.notes_begun(bob), 60 + 12 * 10);
  EXPECT_EQ(game.notes_begun(bob), game.notes_begun(ann));
}

class Take : public testing::Test {
 protected:
  Take() { live.start_take(); }
  /// Each track as its instrument and its keys.
  std::vector<std::string> tracks() {
    std::vector<std::string> spelt;
    for (const Track& track : live.finish_take().tracks) {
      spelt.push_back(std::to_string(track.instrument) + ":");
      for (const Note& each : track.notes)
        spelt.back() +=
            fmt::format(" {}v{}x{}", each.key, each.velocity, std::lround(each.length / 100ms));
    }
    return spelt;
  }

  Concert game;
  Player& ann = game.enter();
  LivePlayer live = live_of(ann);
};

TEST_F(Take, IsASongThatCanBeSaved) {
  game.pass(1s);
  live.note_on(0, 60, 90);
  game.pass(500ms);
  live.set_instrument(0, plucked_tone);
  live.note_on(0, 64);
  live.note_off(0, 60);
  game.pass(300ms);
  const Song song = song_in(written(live.finish_take(), SongFormat::midi));
  ASSERT_EQ(song.tracks.size(), 2);
  EXPECT_EQ(song.tracks[0].notes.at(0).velocity, 90);
  EXPECT_EQ(song.tracks[1].instrument, plucked_tone);
  EXPECT_NEAR(song.tracks[1].notes.at(0).start.count(), 0.5, 0.006);
  EXPECT_NEAR(song.notes_end().count(), 0.8, 0.006);
}

TEST_F(Take, OfMidiMessagesFollowsProgramsThePedalAndChannels) {
  for (const char* message : {"c02e", "903c50", "b0407f", "903c00", "992464", "f8", "90", "903cff",
                              "", "pause", "b97b00", "pause", "b04000"}) {
    std::string_view{message} == "pause" ? game.pass(100ms)
                                         : live.receive_midi(bytes_of(hex(message)));
  }
  EXPECT_THAT(tracks(), ElementsAre("46: 60v80x2", "128: 36v100x1"));
}

TEST_F(Take, OfAComputerKeyboardHasPowerChordsThatRealPressesOutrank) {
  Keyboard keyboard{live};
  EXPECT_FALSE(keyboard.press(us_key('4').value())) << "there is no black key between E and F";
  keyboard.press(us_key('q').value());
  keyboard.setup.layers[0].power_chords = true;
  for (int repeat = 0; repeat < 2; ++repeat) keyboard.press(us_key('i').value());
  keyboard.setup.root = 5;
  game.pass(100ms);
  keyboard.release(us_key('i').value());
  keyboard.press(Scancode::space);
  keyboard.release(us_key('q').value());
  game.pass(100ms);
  keyboard.release_all();
  game.pass(100ms);
  EXPECT_THAT(tracks(), ElementsAre("19: 72v100x1 67v71x1 60v100x2"));
}

TEST(Keyboard, LayoutsPutTheirScalesWhereMusicianDoes) {
  const auto keys = [](std::string_view row, const KeyboardSetup& setup) {
    std::vector<int> found;
    for (const char letter : row)
      found.push_back(note_of(us_key(letter).value(), setup).value_or(KeyboardNote{0, -1}).key);
    return found;
  };
  using enum KeyboardSetup::Layout;
  const std::vector<int>& major = scales()[1].steps;
  EXPECT_EQ(us_key('/'), Scancode{56});
  EXPECT_THAT(keys("q2we4rizsm,", {}), ElementsAre(60, 61, 62, 64, -1, 65, 72, 48, 49, 59, 60));
  EXPECT_THAT(keys("qwz", {.root = 2, .layers = {{{.shift = 1}}}}), ElementsAre(61, 62, 50));
  EXPECT_THAT(keys("rty]3zxa", {horizontal, major}), ElementsAre(59, 60, 62, 72, 74, 47, 48, 64));
  EXPECT_THAT(keys("/jkibaq", {vertical, major}), ElementsAre(59, 60, 62, 69, 47, 48, 57));
  EXPECT_THAT(keys("zxc", {horizontal, {}, 0, {{{}, {.drums = true}}}}), ElementsAre(35, 36, 38));
  EXPECT_THAT(keys("t=", {horizontal, {0}}), ElementsAre(60, -1));
}

}  // namespace
}  // namespace earshot::test

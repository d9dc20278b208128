// What only a SoundFont can make heard of a song or of live play, as listeners hear it.

#include "support/concert.hpp"
#include "support/tone_font.hpp"

namespace earshot::test {
namespace {

class PerformedFont : public testing::Test {
 protected:
  Player& enter() {
    return game.join(
        {.client = {
             .rules = {.song_effects = false}, .loading = Loading::in_step, .bank = tone_font()}});
  }
  /// The last 40 ms.
  [[nodiscard]] View heard(const Player& player) const {
    return player.left_by_the_clock(game.now() - 50ms, game.now() - 10ms);
  }
  [[nodiscard]] double key(const Player& player) const {
    return 69 + 12 * std::log2(hertz_in(heard(player)) / 440);
  }
  void midi(std::initializer_list<const char*> messages) {
    for (const char* message : messages) live.receive_midi(bytes_of(hex(message)));
  }

  Concert game;
  Player& ann = enter();
  Player& bob = enter();
  LivePlayer live = ann.client->live();
};

TEST_F(PerformedFont, ASongSlidesAndObeysRareControllersAndTheMasterVolume) {
  Controls controls;
  controls.set_position(Controller::breath, Seconds{5}, 1);
  controls.set_position(Controller::breath, Seconds{9}, 0);
  controls.set_position(key_pressure(69), Seconds{9}, 1);
  controls.set_position(Controller::master_volume, Seconds{11}, 0);
  Note slid = note(0, 20, 69);
  slid.glide = -12;
  slid.glide_ms = 2000;
  ASSERT_TRUE(ann.client->performer().play(shared(song_of({slid}, held_tone, controls))));
  game.wait(1600ms);
  EXPECT_NEAR(key(bob), 63, 1);
  game.wait(2s);
  EXPECT_NEAR(key(bob), 69, 0.2);
  game.wait(3s);
  const Player& late = enter();
  game.wait(2s);
  EXPECT_NEAR(key(bob), 57, 0.2);
  EXPECT_NEAR(key(late), 57, 0.2);
  game.wait(2s);
  EXPECT_NEAR(key(late), 81, 0.2);
  game.wait(2s);
  EXPECT_LT(peak(heard(bob)), 1e-3);
}

TEST_F(PerformedFont, ASongIsAsLoudPerformedAsPreviewed) {
  const auto song = shared(song_of({note(0, 8, 69, 40)}, held_tone));
  ASSERT_TRUE(bob.client->songs().play(song));
  game.wait(2s);
  const double previewed = rms(heard(bob));
  game.wait(7s);
  ASSERT_TRUE(ann.client->performer().play(song));
  game.wait(2s);
  EXPECT_NEAR(decibels(rms(heard(bob)) / previewed), 0, 0.5);
}

TEST_F(PerformedFont, LiveNotesSlideAndObeyAftertouchBanksAndTheMasterVolume) {
  game.pass(1s);
  live.set_portamento(0, 2s);
  midi({"903940", "803900", "904540"});
  game.pass(1050ms);
  for (const Player* player : {&ann, &bob}) EXPECT_NEAR(key(*player), 63, 1);
  midi({"a0457f"});
  game.pass(1500ms);
  for (const Player* player : {&ann, &bob}) EXPECT_NEAR(key(*player), 81, 0.2);
  midi({"b07b00", "b10008", "c100", "914540"});
  game.pass(500ms);
  for (const Player* player : {&ann, &bob}) EXPECT_NEAR(key(*player), 76, 0.2);
  midi({"f07f7f04010000f7"});
  game.pass(500ms);
  for (const Player* player : {&ann, &bob}) EXPECT_LT(peak(heard(*player)), 1e-3);
}

}  // namespace
}  // namespace earshot::test

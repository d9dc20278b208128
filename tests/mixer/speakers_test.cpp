// Mono and surround, and changes of layout.

#include <gmock/gmock.h>

#include "support/concert.hpp"
#include "support/listening.hpp"

namespace earshot::test {
namespace {

class Layouts : public testing::Test {
 protected:
  Layouts() {
    game.files->add("tone.wav", float_wav(sine(200, 1)));
    game.files->add("pair.wav", float_wav(interleave({sine(300, 1), sine(500, 1)}), 48'000, 2));
  }
  [[nodiscard]] std::vector<double> levels(const Player& player, int channels, double hertz = 200) {
    std::vector<double> all;
    for (int channel = 0; channel < channels; ++channel)
      all.push_back(level_now(game, player, hertz, channel));
    return all;
  }
  Game game;
};

auto are(const std::vector<double>& levels) {
  return testing::Pointwise(testing::DoubleNear(2e-3), levels);
}

TEST_F(Layouts, ASoundAtASpeakerComesFromThatSpeakerAlone) {
  const Player& five = game.join(on_speakers(Speakers::surround_5_1));
  const Player& seven = game.join(on_speakers(Speakers::surround_7_1));
  const auto expect = [&](const Player& player, int channels, double degrees, int channel) {
    const SoundId sound =
        game.play("tone.wav", {.at = towards(degrees, 0, 40), .loop = true, .min_distance = 50});
    game.wait(500ms);
    std::vector<double> expected(channels);
    expected[channel] = 0.5;
    EXPECT_THAT(levels(player, channels), are(expected)) << degrees;
    game.server->stop(sound);
  };
  for (const auto& [degrees, channel] : {std::pair{-30, 0}, {30, 1}, {0, 2}, {-110, 4}, {110, 5}})
    expect(five, 6, degrees, channel);
  for (const auto& [degrees, channel] :
       {std::pair{-30, 0}, {30, 1}, {0, 2}, {-150, 4}, {150, 5}, {-90, 6}, {90, 7}})
    expect(seven, 8, degrees, channel);
}

TEST_F(Layouts, EveryDirectionHasTheSamePowerAndNoneReachesTheSubwoofer) {
  Player& five = game.join(on_speakers(Speakers::surround_5_1));
  Player& seven = game.join(on_speakers(Speakers::surround_7_1));
  game.play("tone.wav", {.at = Vec3{}, .loop = true, .min_distance = 5});
  for (const Vec3 at : {towards(15), towards(180), towards(-65, 40), towards(130, 70),
                        towards(0, 90), towards(200, -80), towards(90, 0, 0.05), Vec3{}}) {
    for (Player* player : {&five, &seven}) player->client->set_listener({.at = at * -1});
    game.wait(600ms);
    for (const auto& all : {levels(five, 6), levels(seven, 8)}) {
      EXPECT_NEAR(std::inner_product(all.begin(), all.end(), all.begin(), 0.0), 0.25, 1e-3);
      EXPECT_EQ(all[3], 0);
    }
  }
  EXPECT_THAT(levels(five, 6), are({0.2236, 0.2236, 0.2236, 0, 0.2236, 0.2236}));
}

TEST_F(Layouts, TheListenersTurnPitchAndRollMoveASound) {
  Player& ann = game.join(on_speakers(Speakers::surround_7_1));
  game.play("tone.wav", {.at = Vec3{0, 0, 1}, .loop = true});
  ann.client->set_listener({.ahead = Vec3{0, 0, 2}, .up = Vec3{0, -1, 0.5}});
  game.wait(500ms);
  EXPECT_THAT(levels(ann, 8), are({0, 0, 0.5, 0, 0, 0, 0, 0}));
  ann.client->set_listener({.ahead = Vec3{0, 1, 0}, .up = Vec3{1, 0, 0}});
  game.wait(500ms);
  EXPECT_THAT(levels(ann, 8), are({0, 0, 0, 0, 0, 0, 0.5, 0}));
}

TEST_F(Layouts, CirclingAndPassingOverheadOrThroughTheHeadDoesNotClick) {
  Player& ann = game.join(on_speakers(Speakers::surround_7_1));
  game.play("tone.wav", {.at = Vec3{}, .loop = true, .fade_in = 50ms, .min_distance = 5});
  for_each_block(game, 3s, [&](double time) {
    const auto along = static_cast<float>(4 * std::fmod(time, 1.0) - 2);
    ann.client->set_listener(
        {.at = time < 1 ? towards(360 * time) : Vec3{along, along, time < 2 ? 1.0F : 0.0F}});
  });
  // The listener also jumps twice, which takes a speaker from silence to full in one block.
  for (int channel = 0; channel < 8; ++channel)
    EXPECT_LT(sharpest_bend(ann.channel(channel, 0s, 2800ms)), no_click + 0.5 / 256) << channel;
}

TEST_F(Layouts, SoundsWithNoPositionStayInFront) {
  const Player& ann = game.join(on_speakers(Speakers::surround_5_1));
  game.play("pair.wav");
  game.wait(500ms);
  EXPECT_THAT(levels(ann, 6, 300), are({0.5, 0, 0, 0, 0, 0}));
  EXPECT_THAT(levels(ann, 6, 500), are({0, 0.5, 0, 0, 0, 0}));
}

TEST_F(Layouts, MonoHasBothChannelsAndEveryDirectionAtOneLevel) {
  const Player& one = game.join(on_speakers(Speakers::mono));
  const Player& two = game.join(on_speakers(Speakers::mono, {}, 2));
  game.play("pair.wav", {.volume = 0.5});
  game.play("tone.wav", {.at = Vec3{-1, 0, 0}});
  game.wait(500ms);
  for (const auto& [hertz, level] : {std::pair{200, 0.3536}, {300, 0.125}, {500, 0.125}}) {
    EXPECT_THAT(levels(one, 1, hertz), are({level}));
    EXPECT_THAT(levels(two, 2, hertz), are({level, level}));
  }
}

TEST_F(Layouts, ADeviceWithFewerChannelsLosesNoSpeaker) {
  const Player& six = game.join(on_speakers(Speakers::surround_7_1, {}, 6));
  const Player& two = game.join(on_speakers(Speakers::surround_7_1, {}, 2));
  const Player& eight = game.join(on_speakers(Speakers::stereo, {}, 8));
  const Player& odd = game.join(on_speakers(Speakers::stereo, {}, 3));
  game.play("tone.wav", {.at = Vec3{1, 0, 0}});
  game.wait(500ms);
  EXPECT_THAT(levels(six, 6), are({0, 0, 0, 0, 0, 0.5}));
  EXPECT_THAT(levels(two, 2), are({0, 0.3536}));
  EXPECT_THAT(levels(eight, 8), are({0, 0.5, 0, 0, 0, 0, 0, 0}));
  EXPECT_THAT(levels(odd, 3), are({0, 0, 0}));
}

TEST_F(Layouts, FoldingLoudSpeakersTogetherDoesNotClip) {
  const Player& ann = game.join(on_speakers(Speakers::surround_7_1, {}, 2));
  for (const double degrees : {0, 30, 90, 150})
    game.play("tone.wav", {.at = towards(degrees), .volume = 1.9F});
  game.wait(700ms);
  EXPECT_LT(peak(ann.right(0s, 600ms)), 1);
  EXPECT_GT(fit_tone(ann.right(200ms, 600ms), 200).sinad_db, 80);
}

TEST_F(Layouts, TheReverbSurroundsTheListenerAtTheSameLevel) {
  const Player& two = game.join();
  const Player& eight = game.join(on_speakers(Speakers::surround_7_1));
  for (const Player* player : {&two, &eight})
    game.server->set_environment(player->id, environments::hall);
  game.files->add("burst.wav", float_wav(noise(4800)));
  game.wait(500ms);
  game.play("burst.wav", {.at = Vec3{0, 1, 0}});
  game.wait(1500ms);
  const double each = rms(two.left(700ms, 1500ms)) / std::sqrt(3);
  for (const int channel : {0, 1, 4, 5, 6, 7})
    EXPECT_NEAR(decibels(rms(eight.channel(channel, 700ms, 1500ms)) / each), 0, 1) << channel;
  const View front = eight.left(700ms, 1500ms);
  const View back = eight.channel(4, 700ms, 1500ms);
  EXPECT_LT(std::abs(std::inner_product(front.begin(), front.end(), back.begin(), 0.0)),
            0.1 * each * each * static_cast<double>(front.size()));
}

TEST(LayoutChanges, FromAnyToAnyOtherEverythingPlaysOnWithoutAClick) {
  Concert game;
  game.files->add("tone.wav", float_wav(sine(200, 1, 48'000, 0.2)));
  game.files->add("pair.wav", float_wav(interleave({sine(90, 1), sine(130, 1)}), 48'000, 2));
  Player& ann =
      game.join({.client = {.loading = Loading::in_step, .bank = tones()}, .channels = 8});
  Player& unchanged = game.join({.client = {.loading = Loading::in_step, .bank = tones()}});
  Player& bob =
      game.join({.at = {-2, 1, 0}, .client = {.loading = Loading::in_step, .bank = tones()}});
  ASSERT_TRUE(bob.client->performer().play(drone(60)));
  game.play("tone.wav", {.at = towards(120), .loop = true});
  game.play("tone.wav", {.at = towards(-40), .pitch = 1.5F, .loop = true});
  game.play("pair.wav", {.volume = 0.3F, .loop = true});
  game.wait(2s);
  for (const auto& [first_name, first] : speakers_by_name) {
    for (const auto& [second_name, second] : speakers_by_name) {
      for (const Speakers speakers : {first, second}) {
        ann.client->set_speakers(speakers);
        EXPECT_EQ(ann.client->speakers(), speakers);
        game.wait(33ms);
      }
    }
  }
  ann.client->set_speakers(Speakers::stereo);
  game.wait(1s);
  const Time end = game.now() - 100ms;
  for (int channel = 0; channel < 8; ++channel)
    EXPECT_LT(sharpest_bend(ann.channel(channel, 1900ms, end)), no_click) << channel;
  EXPECT_LT(largest_difference(ann.left(end - 400ms, end), unchanged.left(end - 400ms, end)), 1e-4);
}

TEST(LayoutChanges, PerformersAndMergedLoopsComeFromBehindInSurround) {
  Concert game;
  game.files->add("tone.wav", float_wav(sine(200, 1)));
  const Player& ann = game.join(
      {.client = {
           .loading = Loading::in_step, .bank = tones(), .speakers = Speakers::surround_7_1}});
  Player& bob = game.join(
      {.at = towards(150, 0, 4), .client = {.loading = Loading::in_step, .bank = tones()}});
  ASSERT_TRUE(bob.client->performer().play(drone(69)));
  game.play("tone.wav", {.at = towards(-150, 0, 4), .merged_loop = true});
  game.wait(2s);
  EXPECT_THAT(level_now(game, ann, 440, 5), is_near_level(std::numbers::sqrt2));
  EXPECT_NEAR(level_now(game, ann, 200, 4), 0.125, 0.005);
  for (const int channel : {0, 1, 2}) EXPECT_EQ(peak(ann.channel(channel, 1s, 1800ms)), 0);
}

}  // namespace
}  // namespace earshot::test

// What a game hears in a battle, with no options set.

#include <gmock/gmock.h>

#include "support/listening.hpp"

namespace earshot::test {
namespace {

class Battle : public testing::TestWithParam<Speakers> {
 protected:
  Battle() {
    for (unsigned i = 0; i < 20; ++i) {
      Signal blast = noise(48'000, i + 1);
      float low = 0;
      for (std::size_t n = 0; n < blast.size(); ++n) {
        low += 0.1F * (7 * blast[n] - low);
        blast[n] = low * std::exp(-3 * static_cast<float>(n) / 48'000);
      }
      game.files->add(std::to_string(i), float_wav(blast));
    }
    game.files->add("music", float_wav(sine(220, 8, 48'000, 0.6)));
  }
  Player& join() {
    Player& player = game.join(on_speakers(GetParam()));
    game.server->set_environment(player.id, environments::hall);
    return player;
  }
  /// 200 explosions sound at once, and as many start each second.
  void fight(Time duration) {
    for (int count = 200; duration > 0s; duration -= 50ms, count = 10) {
      for (int i = 0; i < count; ++i, ++shots)
        game.play(std::to_string(shots % 20),
                  {.at = towards(shots * 37, shots % 30, 1 + shots % 4)});
      game.wait(50ms);
    }
  }
  /// Of all speakers together.
  [[nodiscard]] static double power(const Player& player, Time from, Time to) {
    double sum = 0;
    for (int channel = 0; channel < channel_count(GetParam()); ++channel)
      sum += std::pow(rms(player.channel(channel, from, to)), 2);
    return sum;
  }
  Game game;
  int shots = 0;
};

INSTANTIATE_TEST_SUITE_P(Speakers, Battle,
                         testing::Values(Speakers::stereo, Speakers::headphones,
                                         Speakers::surround_7_1));

TEST_P(Battle, DialogueKeepsItsLevelAndStaysTenDecibelsOverIt) {
  const Player& ann = join();
  ASSERT_TRUE(game.server->soundtrack().play({"music"}));
  for (const double level : {0.5, 0.03}) {
    game.files->add(std::to_string(level), float_wav(sine(2000, 1.5, 48'000, level)));
    const Time start = game.now();
    game.play(std::to_string(level), {.bus = Bus::dialogue});
    game.wait(300ms);
    fight(1300ms);
    // The first window holds the moment when all 200 go off.
    for (Time time = start + 300ms; time < start + 1400ms; time += 50ms) {
      const double heard = fit_tone(ann.left(time, time + 50ms), 2000).level;
      EXPECT_NEAR(decibels(heard / level), 0, 1) << time.count();
      if (time == start + 300ms) continue;
      EXPECT_GT(10 * std::log10(heard * heard / (power(ann, time, time + 50ms) - heard * heard)),
                10)
          << level << " at " << time.count();
    }
    game.wait(2s);
  }
  EXPECT_LT(peak(ann.left(0s, 7s)), 1);
}

TEST_P(Battle, ComesBackAfterTheLineAndIgnoresDialogueThatIsFarOrTurnedDown) {
  game.files->add("line", float_wav(sine(2000, 0.5, 48'000, 0.1)));
  const Player& near = join();
  const Player& far = join();
  const Player& none = join();
  game.play("line", {.to = Audience::only(near.id), .bus = Bus::dialogue});
  const Player& muted = join();
  muted.client->set_preferences({.dialogue = {{.volume = 0.01F}}});
  game.play("line", {.to = Audience::only(muted.id), .bus = Bus::dialogue});
  game.play("line", {.at = Vec3{0, 13, 0}, .to = Audience::only(far.id), .bus = Bus::dialogue});
  fight(2800ms);
  EXPECT_NEAR(10 * std::log10(power(muted, 100ms, 500ms) / power(none, 100ms, 500ms)), 0, 1);
  EXPECT_NEAR(10 * std::log10(power(far, 100ms, 500ms) / power(none, 100ms, 500ms)), 0, 0.1);
  EXPECT_NEAR(10 * std::log10(power(near, 2200ms, 2700ms) / power(none, 2200ms, 2700ms)), 0, 0.1);
}

TEST_P(Battle, ANearSpeakerGetsAVoiceAndIsClearFromTheFirstWord) {
  game.files->add("line", float_wav(sine(2000, 1, 48'000, 0.09)));
  const Player& ann = game.join(on_speakers(GetParam(), {.voices = 100}));
  const Player& alone = game.join(on_speakers(GetParam()));
  game.server->set_instance(alone.id, InstanceId{1});
  game.play(
      "line",
      {.at = Vec3{0, 5, 0}, .delay = 500ms, .bus = Bus::dialogue, .instance = every_instance});
  fight(1500ms);
  for (Time time = 530ms; time < 1300ms; time += 50ms) {
    const double line = power(alone, time, time + 50ms);
    EXPECT_THAT(power(ann, time, time + 50ms) / line,
                testing::AllOf(testing::Gt(0.9), testing::Lt(1.15)))
        << time.count();
  }
}

TEST_P(Battle, ThePlayersVolumesLowerItAsMuchAsATone) {
  const Player& full = join();
  const Player& master = join();
  const Player& effects = join();
  const Player& music = join();
  master.client->set_preferences({.master = {.volume = 0.25}});
  effects.client->set_preferences({.music = {.volume = 0.001F}, .effects = {.volume = 0.25}});
  music.client->set_preferences({.music = {.volume = 0.001F}});
  ASSERT_TRUE(game.server->soundtrack().play({"music"}));
  fight(1200ms);
  EXPECT_GT(peak(full.left(0s, 1s)), 0.9);
  EXPECT_NEAR(10 * std::log10(power(master, 0s, 1s) / power(full, 0s, 1s)), -12.04, 0.02);
  EXPECT_NEAR(10 * std::log10(power(effects, 0s, 1s) / power(music, 0s, 1s)), -12.04, 0.05);
}

TEST_P(Battle, NightModeNarrowsTheGapToAQuietSound) {
  game.files->add("quiet", float_wav(sine(500, 1, 48'000, 0.01)));
  const Player& day = join();
  const Player& night = join();
  night.client->set_preferences({.night_mode = true});
  game.play("quiet");
  game.wait(1s);
  fight(1200ms);
  EXPECT_NEAR(10 * std::log10(power(night, 0s, 1s) / power(day, 0s, 1s)), 8, 0.1);
  EXPECT_LT(10 * std::log10(power(night, 1s, 2s) / power(day, 1s, 2s)), -6);
  EXPECT_LT(peak(night.left(0s, 2s)), 0.36);
}

}  // namespace
}  // namespace earshot::test

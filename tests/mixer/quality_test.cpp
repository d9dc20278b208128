// The quality figures of docs/figures.md, through server, packets and client.

#include <gmock/gmock.h>

#include "support/game.hpp"

namespace earshot::test {
namespace {

/// Half a second from the middle of a tone at -6 dBFS.
Signal play_tone(double hertz, int file_rate, float pitch, int output_rate = 48'000) {
  Game game;
  game.files->add("tone.wav", float_wav(sine(hertz, 0.8 * pitch, file_rate), file_rate));
  const Player& ann = game.join({.client = {.rate = output_rate, .loading = Loading::in_step}});
  game.play("tone.wav", {.pitch = pitch});
  game.wait(900ms);
  const View heard = ann.left(200ms, 700ms);
  return {heard.begin(), heard.end()};
}

void expect_clean(double hertz, int file_rate, double pitch, int output_rate = 48'000) {
  const Tone tone = fit_tone(play_tone(hertz, file_rate, static_cast<float>(pitch), output_rate),
                             hertz * pitch, output_rate);
  SCOPED_TRACE(testing::Message() << hertz << " Hz from " << file_rate << " at pitch " << pitch);
  EXPECT_GE(tone.sinad_db, 90);
  EXPECT_NEAR(decibels(tone.level / 0.5), 0, 0.1);
}

TEST(Quality, TheSixTonesAreCleanAndKeepTheirLevel) {
  for (const double hertz : {1000, 5000, 8000}) expect_clean(hertz, 22'050, 1);
  for (const double hertz : {1000, 10'000, 16'000}) expect_clean(hertz, 44'100, 1);
}

TEST(Quality, SoAreTonesUpTo20KilohertzAtEveryPitch) {
  for (const double pitch : {0.25, 0.5, 0.875, 1.0, 1.125, 1.5, 2.0, 2.75, 3.0, 4.0}) {
    for (const int rate : {44'100, 48'000}) {
      expect_clean(997, rate, pitch);
      expect_clean(19'900 / std::max(pitch, 1.0), rate, pitch);
    }
  }
}

TEST(Quality, AnyFileRatePlaysAtAnyOutputRate) {
  for (const int file_rate : {8000, 11'025, 32'000, 88'200, 96'000, 192'000}) {
    for (const int output_rate : {8000, 44'100, 48'000, 96'000}) {
      expect_clean(0.4 * std::min(file_rate, output_rate) - 1, file_rate, 1, output_rate);
      expect_clean(700, file_rate, 4, output_rate);
    }
  }
}

TEST(Quality, ATonePitchedPastTheOutputsBandLeavesNoAlias) {
  const auto alias = [](double hertz, int rate, float pitch) {
    return decibels(rms(play_tone(hertz, rate, pitch)) * std::numbers::sqrt2 / 0.5);
  };
  for (const float pitch : {1.21F, 1.5F, 2.0F, 2.5F, 2.9F, 3.5F, 4.0F}) {
    EXPECT_LT(alias(20'000, 44'100, pitch), -80) << pitch;
    EXPECT_LT(alias(21'000, 48'000, pitch), -80) << pitch;
    EXPECT_LT(alias(24'500 / pitch, 48'000, pitch), -80) << pitch;
  }
  EXPECT_LT(alias(25'000, 96'000, 1), -80);
  EXPECT_LT(alias(70'000, 192'000, 1), -80);
}

TEST(Quality, AtItsOwnRateAClipComesOutAsItWentIn) {
  Game game;
  const Signal left = noise(24'000, 1);
  const Signal right = noise(24'000, 2);
  game.files->add("noise.wav", float_wav(interleave({left, right}), 48'000, 2));
  const Player& ann = game.join();
  game.play("noise.wav");
  game.wait(1s);
  EXPECT_LT(largest_difference(ann.left(0s, 500ms), left), 1e-4);
  EXPECT_LT(largest_difference(ann.right(0s, 500ms), right), 1e-4);
  EXPECT_EQ(peak(ann.left(500ms, 900ms)), 0);
}

TEST(Quality, AClipTakesAboutTwiceIts16BitSize) {
  for (const int channels : {1, 2}) {
    Game game;
    const Signal samples = noise(std::size_t{88'200} * channels);
    game.files->add("clip.wav", float_wav(samples, 44'100, channels));
    const Player& ann = game.join();
    game.play("clip.wav");
    game.wait(100ms);
    EXPECT_NEAR(static_cast<double>(ann.client->stats().cache_bytes) /
                    static_cast<double>(2 * samples.size()),
                2, 0.05);
  }
}

TEST(Limiter, LeavesAnythingUnderMinusOneDecibelUntouched) {
  Game game;
  game.files->add("tone.wav", float_wav(sine(440, 1, 48'000, 0.891)));
  const Player& limited = game.join();
  const Player& unlimited = game.join({.client = {.limiter = false, .loading = Loading::in_step}});
  game.play("tone.wav", {.volume = 8});
  game.wait(1500ms);
  game.play("tone.wav");
  game.wait(1200ms);
  EXPECT_GT(peak(unlimited.left(0s, 1s)), 7);
  EXPECT_LT(peak(limited.left(0s, 1s)), 1);
  EXPECT_NEAR(peak(limited.left(1500ms, 2500ms)), 0.891, 1e-3);
  EXPECT_EQ(largest_difference(limited.left(1500ms, 2500ms), unlimited.left(1500ms, 2500ms)), 0);
}

TEST(Limiter, TwoHundredTonesTogetherStayCleanAndUnderFullScale) {
  for (const double hertz : {41.0, 997.0}) {
    Game game;
    game.files->add("tone.wav", float_wav(sine(hertz, 1)));
    const Player& ann =
        game.join({.client = {.rules = {.voices_per_sound = 200}, .loading = Loading::in_step}});
    for (int i = 0; i < 200; ++i) game.play("tone.wav");
    game.wait(900ms);
    EXPECT_EQ(ann.client->stats().mixer.mixed_voices, 200);
    EXPECT_THAT(peak(ann.left(0s, 800ms)), testing::AllOf(testing::Gt(0.9), testing::Lt(1)));
    EXPECT_GT(fit_tone(ann.left(200ms, 800ms), hertz).sinad_db, 80);
  }
}

TEST(Limiter, NoSpikeGetsPastItAtAnyRate) {
  Signal spikes = noise(48'000);
  for (float& sample : spikes) sample = std::pow(2 * sample, 201.0F) * 16;
  for (const int rate : {8000, 48'000, 192'000}) {
    Game game;
    game.files->add("spikes.wav", float_wav(spikes));
    const Player& ann = game.join({.client = {.rate = rate, .loading = Loading::in_step}});
    game.play("spikes.wav", {.volume = 16});
    game.wait(1200ms);
    EXPECT_NEAR(peak(ann.left(0s, 1s)), 0.98, 1e-4);
  }
}

}  // namespace
}  // namespace earshot::test

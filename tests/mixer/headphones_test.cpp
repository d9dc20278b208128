// Every kind of voice on headphones. tests/adapters/sofa compares the head with its measurements.

#include <gmock/gmock.h>

#include <complex>

#include "support/concert.hpp"
#include "support/listening.hpp"

namespace earshot::test {
namespace {

/// How many microseconds a tone of under 700 Hz is later in the left ear than in the right.
double left_lag(const Player& player, Time from, double hertz, int rate = 48'000) {
  const auto phase = [&](View ear) {
    std::complex<double> sum;
    for (std::size_t i = 0; i < ear.size(); ++i) {
      const double window =
          1 - std::cos(tau * static_cast<double>(i) / static_cast<double>(ear.size()));
      sum += ear[i] * window * std::polar(1.0, -tau * hertz * static_cast<double>(i) / rate);
    }
    return sum;
  };
  const Time to = from + 300ms;
  return std::arg(phase(player.right(from, to)) / phase(player.left(from, to))) / tau / hertz * 1e6;
}

/// The power that lies more than 100 Hz from a tone of 1 kHz, in dB against the whole.
double noise_around_tone(View signal) {
  constexpr int half = 3000;
  std::vector<double> band(2 * half + 1);
  for (int n = -half; n <= half; ++n) {
    const double x = tau * 75 * n / 48'000;
    const double window = std::cyl_bessel_i(0, 12 * std::sqrt(1 - std::pow(1.0 * n / half, 2))) /
                          std::cyl_bessel_i(0, 12);
    band[n + half] = 4 * 75.0 / 48'000 * (n == 0 ? 1 : std::sin(x) / x) * window *
                     std::cos(tau * 1000 * n / 48'000);
  }
  Signal rest;
  for (std::size_t i = 0; i + band.size() < signal.size(); i += 29) {
    rest.push_back(static_cast<float>(
        signal[i + half] - std::inner_product(band.begin(), band.end(), &signal[i], 0.0)));
  }
  return decibels(rms(rest) / rms(signal));
}

TEST(Headphones, FrontBackAboveAndBelowAllDiffer) {
  Game game;
  game.files->add("noise.wav", float_wav(noise(9600)));
  const Player& ann = game.join(on_speakers(Speakers::headphones));
  for (const Vec3 at : {Vec3{0, 1, 0}, Vec3{0, -1, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
    game.play("noise.wav", {.at = at, .volume = 0.25});
    game.wait(400ms);
  }
  for (Time first = 0s; first < 1600ms; first += 400ms) {
    const View heard = ann.left(first, first + 200ms);
    EXPECT_LT(largest_difference(heard, ann.right(first, first + 200ms)), 1e-4);
    for (Time second = 0s; second < first; second += 400ms)
      EXPECT_GT(largest_difference(heard, ann.left(second, second + 200ms)), rms(heard));
  }
}

TEST(Headphones, SoundsWithNoPositionAreAsInStereo) {
  Game game;
  game.files->add("pair.wav", float_wav(noise(19'200), 48'000, 2));
  const Player& ann = game.join(on_speakers(Speakers::headphones));
  const Player& bob = game.join();
  game.play("pair.wav");
  game.wait(400ms);
  EXPECT_GT(rms(ann.right(0s, 200ms)), 0.2);
  EXPECT_EQ(largest_difference(ann.right(0s, 300ms), bob.right(0s, 300ms)), 0);
}

TEST(Headphones, EveryKindOfVoiceReachesTheFarEarLateAndStaysClean) {
  struct Case {
    const char* name;
    SoundOptions options;
    float cutoff = 20'000;
  };
  for (const auto& [name, options, cutoff] :
       {Case{"long.wav", {}}, Case{"short.wav", {.loop = true}}, Case{"stream.wav", {}},
        Case{"stream.wav", {.loop = true, .offset = 10'700ms}}, Case{"half.wav", {.pitch = 2}},
        Case{"quarter.wav", {.pitch = 4}}, Case{"short.wav", {.merged_loop = true}},
        Case{"long.wav", {}, 2000}, Case{"half.wav", {.pitch = 2}, 2000}}) {
    Game game{
        {.hearing = [hertz = cutoff](PlayerId, Vec3, Vec3) { return Hearing{.cutoff = hertz}; }}};
    game.files->add("long.wav", float_wav(sine(400, 2)));
    game.files->add("short.wav", float_wav(sine(400, 0.05)));
    game.files->add("stream.wav", float_wav(sine(400, 11, 22'050), 22'050));
    game.files->add("half.wav", float_wav(sine(200, 4)));
    game.files->add("quarter.wav", float_wav(sine(100, 8)));
    const Player& ann = game.join(on_speakers(Speakers::headphones));
    SoundOptions placed = options;
    placed.at = Vec3{1, 0, 0};
    game.play(name, placed);
    game.wait(1600ms);
    SCOPED_TRACE(testing::Message() << name << " at " << options.pitch << " under " << cutoff);
    EXPECT_NEAR(left_lag(ann, 1s, 400), 780, 60);
    EXPECT_GT(fit_tone(ann.left(200ms, 1500ms), 400).sinad_db, 85);
    EXPECT_GT(fit_tone(ann.right(200ms, 1500ms), 400).sinad_db, 85);
    EXPECT_NEAR(fit_tone(ann.right(200ms, 1500ms), 400).level, 0.42, 0.1);
  }
}

TEST(Headphones, APerformerIsHeardAsAnEffectInTheSamePlaceIs) {
  for (const int rate : {22'050, 48'000, 192'000}) {
    Concert game;
    game.files->add("tone.wav", float_wav(sine(400, 1)));
    const Player& ann = game.join({.client = {.rate = rate,
                                              .loading = Loading::in_step,
                                              .bank = tones(),
                                              .speakers = Speakers::headphones}});
    Player& bob = game.enter(towards(70, 20, 4));
    ASSERT_TRUE(bob.client->performer().play(drone(69)));
    game.play("tone.wav", {.at = towards(70, 20, 4),
                           .volume = static_cast<float>(near_level * 2 * std::numbers::sqrt2),
                           .pitch = 1.05F,
                           .loop = true,
                           .min_distance = 5});
    game.wait(2s);
    EXPECT_GT(left_lag(ann, 1500ms, 420, rate), 500);
    EXPECT_NEAR(left_lag(ann, 1500ms, 440, rate), left_lag(ann, 1500ms, 420, rate), 15) << rate;
    for (const int ear : {0, 1}) {
      const View heard = ann.channel(ear, 1400ms, 1900ms);
      EXPECT_NEAR(decibels(fit_tone(heard, 440, rate).level / fit_tone(heard, 420, rate).level), 0,
                  0.5);
    }
  }
}

TEST(Headphones, AToneThatCirclesAt180DegreesASecondLeavesNoNoise) {
  Game game;
  game.files->add("tone.wav", float_wav(sine(1000, 1)));
  Player& ann = game.join(on_speakers(Speakers::headphones));
  game.server->place_entity(EntityId{1}, towards(0, 0, 2));
  game.play("tone.wav", {.on = EntityId{1}, .loop = true});
  for_each_block(game, 2700ms, [&](double time) {
    ann.client->place_entity(EntityId{1}, towards(180 * time, 0, 2));
  });
  for (const int ear : {0, 1}) EXPECT_LT(noise_around_tone(ann.channel(ear, 400ms, 2525ms)), -75);
}

TEST(Headphones, TurningAtSixtyFramesASecondLeavesLittleNoise) {
  Game game;
  game.files->add("tone.wav", float_wav(sine(1000, 1)));
  Player& ann = game.join(on_speakers(Speakers::headphones));
  game.play("tone.wav", {.at = Vec3{0, 2, 0}, .loop = true});
  for (int frame = 0; frame < 162; ++frame) {
    ann.client->set_listener({.ahead = towards(3 * frame)});
    game.wait(to_time(std::int64_t{800} * (frame + 1), 48'000) - game.now());
  }
  for (const int ear : {0, 1}) EXPECT_LT(noise_around_tone(ann.channel(ear, 400ms, 2525ms)), -75);
}

TEST(Headphones, PassingThroughTheHeadAndUnderItNeitherClicksNorJumps) {
  Game game;
  game.files->add("tone.wav", float_wav(sine(200, 1)));
  Player& ann = game.join(on_speakers(Speakers::headphones));
  game.play("tone.wav", {.at = Vec3{}, .loop = true, .fade_in = 50ms, .min_distance = 5});
  for_each_block(game, 3s, [&](double time) {
    const auto along = static_cast<float>(2 * std::abs(std::fmod(time, 2.0) - 1) - 1);
    const Vec3 at = time < 1   ? Vec3{along, 0, 0}
                    : time < 2 ? Vec3{along, 0, 1 - along * along}
                               : Vec3{along, 0.01F, 0};
    ann.client->set_listener({.at = at});
  });
  for (const int ear : {0, 1}) {
    EXPECT_LT(sharpest_bend(ann.channel(ear, 0s, 2800ms)), no_click);
    for (Time time = 100ms; time < 2800ms; time += 10ms) {
      EXPECT_NEAR(decibels(rms(ann.channel(ear, time, time + 10ms)) /
                           rms(ann.channel(ear, time + 10ms, time + 20ms))),
                  0, 1)
          << time.count();
    }
  }
}

TEST(Headphones, ASoundThatIsOneSampleLongKeepsItsSpectrum) {
  Game game;
  Signal padded(400);
  padded[200] = 0.5F;
  game.files->add("bare.wav", float_wav(Signal{0.5F}));
  game.files->add("padded.wav", float_wav(padded));
  const Player& ann = game.join(on_speakers(Speakers::headphones));
  for (const double degrees : {0, 25, 80, 200}) {
    const Time start = game.now();
    for (const char* name : {"bare.wav", "padded.wav"}) {
      game.play(name, {.at = towards(degrees, 10, 2), .min_distance = 5});
      game.wait(200ms);
    }
    for (const int ear : {0, 1}) {
      for (const double hertz : {500, 4000, 12'000, 16'000}) {
        const auto level = [&](Time from) {
          return fit_tone(ann.channel(ear, from, from + 50ms), hertz).level;
        };
        EXPECT_NEAR(decibels(level(start) / level(start + 200ms)), 0, 0.3)
            << degrees << ' ' << hertz;
      }
    }
  }
}

TEST(Headphones, PitchGlidesAcrossEveryTierWithoutAClick) {
  Game game;
  game.files->add("low.wav", float_wav(sine(50, 1)));
  const Player& ann = game.join(on_speakers(Speakers::headphones));
  const SoundId sound = game.play("low.wav", {.at = Vec3{1, 0, 0}, .loop = true});
  for (const float pitch : {1.0F, 1.5F, 4.0F, 0.25F, 4.0F, 1.0F}) {
    game.server->set_pitch(sound, pitch);
    game.wait(403ms);
  }
  for (const int ear : {0, 1}) EXPECT_LT(sharpest_bend(ann.channel(ear, 10ms, 2300ms)), no_click);
}

}  // namespace
}  // namespace earshot::test

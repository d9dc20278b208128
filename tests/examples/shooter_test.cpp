// The example of a shooter, as its player hears it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "shooter/game.hpp"
#include "support/disk.hpp"
#include "support/paths.hpp"

namespace earshot::test {
namespace {

const std::filesystem::path built = std::filesystem::path{command_path()}.parent_path();

View part(const Signal& signal, double from, double to) {
  return View{signal}.subspan(std::llround(from * 48'000), std::llround((to - from) * 48'000));
}

double level(const Signal& signal, double hertz, double from, double to) {
  return fit_tone(part(signal, from, to), hertz).level;
}

/// The level of what changes from sample to sample, as a share of the whole.
double brightness(View signal) {
  Signal changes;
  for (std::size_t i = 1; i < signal.size(); ++i) changes.push_back(signal[i] - signal[i - 1]);
  return rms(changes) / rms(signal);
}

TEST(Shooter, OneRoundHasAllThatTheExamplePromises) {
  const TemporaryFolder folder;
  const std::string line =
      fmt::format("cd '{0}' && '{1}/example_shooter' '{1}/shooter_sounds' out.wav >out 2>err",
                  folder.path().string(), built.string());
  ASSERT_EQ(std::system(line.c_str()), 0) << read_blob(folder / "err");
  EXPECT_EQ(read_blob(folder / "err"), "");
  EXPECT_THAT(
      read_blob(folder / "out"),
      testing::StartsWith(
          "[Gunfire]\n[Gunfire, to the left]\n[Engine, to the left]\n[Engine, to the right]\n"));
  const Signal both = read_recording(folder / "out.wav").samples;
  const Signal left = channel_of(both, 0);
  const Signal right = channel_of(both, 1);
  ASSERT_EQ(left.size(), 16 * 48'000);

  // The menu.
  EXPECT_EQ(peak(part(left, 0, 0.5)), 0);
  EXPECT_GT(level(left, 1500, 0.5, 0.55), 0.02);
  // The metal bridge rings on after grass has died away.
  EXPECT_GT(rms(part(left, 2.3, 2.4)), 4 * rms(part(left, 1.3, 1.4)));
  EXPECT_GT(peak(part(left, 1.2, 1.3)), 0.05);

  // Ann's rounds are 3,200 samples apart, and each is heard once.
  const std::ptrdiff_t first = 168'000 + onset(part(left, 3.5, 3.6), 0.1);
  EXPECT_LT(first, 168'000 + 600);
  for (std::ptrdiff_t round = 1; round < 15; ++round) {
    const View around = View{left}.subspan(first + 3200 * round - 2000, 2400);
    EXPECT_NEAR(static_cast<double>(onset(around, 0.1)), 2000, 2) << round;
  }
  EXPECT_LT(peak(part(left, 4.7, 5)), 0.001);
  // Cid's are the dull layer, on the left.
  EXPECT_GT(rms(part(left, 5.3, 6)), 3 * rms(part(right, 5.3, 6)) + 0.005);
  EXPECT_LT(brightness(part(left, 5.3, 6)), brightness(part(left, 3.5, 4.5)) / 5);

  // The truck idles, drops an octave in slow motion, leaves Ann's range, and roars beside Bob.
  EXPECT_GT(level(left, 50, 7.4, 8), 0.1);
  EXPECT_LT(level(left, 25, 7.4, 8), 0.01);
  EXPECT_GT(level(left, 25, 8.4, 9), 0.1);
  EXPECT_GT(level(left, 150, 14, 14.2), 0.1);
  EXPECT_LT(level(left, 50, 14, 14.2), 0.01);
  EXPECT_LT(peak(part(left, 15.8, 16)), 0.001);
}

TEST(Shooter, EditsReachTheRunningGameAndAMistakeChangesNothing) {
  const TemporaryFolder folder;
  std::filesystem::copy(built / "shooter_sounds", folder.path());
  shooter::Game game{folder.path(), Loading::in_step, [](const Caption&) {}};
  Signal left;
  const auto run_to = [&](double seconds) {
    for (Signal block(960); Seconds{game.now()}.count() < seconds;) {
      game.update();
      game.render(block);
      std::ranges::copy(channel_of(block, 0), std::back_inserter(left));
    }
  };
  Blob definitions = read_blob(folder / "sounds.toml");

  run_to(13.2);
  folder.write("sounds.toml",
               definitions.insert(definitions.find("loop = true"), "volume = 0.5\n"));
  run_to(13.8);
  folder.write("sounds.toml", "[sound.engine");
  folder.write("roar.wav", float_wav(sine(400, 1, 48'000, 0.25)));
  run_to(15);
  // The pitch is 1.5 at full throttle.
  const double halved = level(left, 150, 13.7, 13.8);
  EXPECT_NEAR(halved, 0.11, 0.03);
  EXPECT_LT(level(left, 150, 14.6, 14.8), 0.005);
  EXPECT_NEAR(level(left, 600, 14.6, 14.8), halved, 0.02);
}

}  // namespace
}  // namespace earshot::test

#include <gmock/gmock.h>

#include "support/game.hpp"
#include "support/lone_client.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

TEST(HostClips, AClipIsHeardInTheNextBlockWithThreadsAndHidesAFile) {
  LoneClient ann{{.loading = Loading::threads}};
  const Signal left = noise(4800, 1);
  const Signal right = noise(4800, 2);
  ann.files->add("line", float_wav(sine(200, 1)));
  ASSERT_TRUE(ann->add_clip("LINE", interleave({left, right}), {.channels = 2}));
  ASSERT_TRUE(ann->play("line"));
  ann.render(6000);
  EXPECT_LT(error_against(ann.left, left, 256), 1e-4);
  EXPECT_LT(error_against(ann.right, right, 256), 1e-4);
  EXPECT_EQ(ann.files->opens("line"), 0);
}

TEST(HostClips, ALoopUsesTheClipsRateAndLoopPoints) {
  LoneClient ann;
  Signal samples = noise(1000);
  const Signal tone = sine(400, 0.1, 8000);
  samples.insert(samples.end(), tone.begin(), tone.end());
  ASSERT_TRUE(ann->add_clip("hum", samples, {.rate = 8000, .loop = LoopPoints{1200, 1600}}));
  ASSERT_TRUE(ann->play("hum", {.loop = true}));
  ann.run(200ms);
  EXPECT_GT(fit_tone(ann.run(500ms), 400).sinad_db, 90);
}

TEST(HostClips, TheServerAndTheMusicCanNameAClip) {
  Game game;
  const Signal hiss = noise(4800);
  game.files->add("shot", float_wav(Signal(4800)));
  const Player& ann = game.join();
  ASSERT_TRUE(ann.client->add_clip("shot", hiss));
  game.play("shot");
  game.wait(300ms);
  EXPECT_LT(largest_difference(ann.left(0s, 100ms), hiss), 1e-4);

  LoneClient bob;
  ASSERT_TRUE(bob->add_clip("theme", sine(300, 12)));
  ASSERT_TRUE(bob->play_menu_music({"theme"}));
  bob.run(3s);
  EXPECT_NEAR(hertz_in(bob.run(100ms)), 300, 0.1);
}

TEST(HostClips, AddingANameAgainReachesItsLoopWithoutAClick) {
  LoneClient ann;
  ASSERT_TRUE(ann->add_clip("hum", sine(200, 0.5)));
  ASSERT_TRUE(ann->play("hum", {.loop = true}));
  ann.run(100ms);
  ASSERT_TRUE(ann->add_clip("hum", sine(300, 1, 16'000), {.rate = 16'000}));
  EXPECT_LT(sharpest_bend(ann.run(500ms)), 0.005);
  EXPECT_NEAR(hertz_in(ann.run(100ms)), 300, 0.1);
}

TEST(HostClips, ARemovedClipPlaysOutAndThenItsNameMeansTheFile) {
  LoneClient ann;
  const Signal clip = noise(9600, 1);
  const Signal file = noise(4800, 2);
  ann.files->add("line", float_wav(file));
  ASSERT_TRUE(ann->add_clip("line", clip));
  ASSERT_TRUE(ann->play("line"));
  ann->remove_clip("line");
  EXPECT_LT(error_against(ann.run(300ms), clip), 1e-4);
  EXPECT_EQ(ann->stats().cache_bytes, 0);
  ASSERT_TRUE(ann->play("line"));
  EXPECT_LT(error_against(ann.run(300ms), file), 1e-4);
  EXPECT_THAT(ann.problems, testing::IsEmpty());
}

TEST(HostClips, EvictionAndReloadingLoseNoClip) {
  LoneClient ann{{.loading = Loading::in_step, .cache_bytes = 90'000}};
  for (unsigned i = 0; i < 20; ++i) ASSERT_TRUE(ann->add_clip(std::to_string(i), noise(4800, i)));
  EXPECT_LE(ann->stats().cache_bytes, 90'000);
  ASSERT_TRUE(ann->reload());
  for (unsigned i = 0; i < 20; ++i) {
    ASSERT_TRUE(ann->play(std::to_string(i)));
    EXPECT_LT(error_against(ann.run(150ms), noise(4800, i)), 1e-4);
  }
}

TEST(HostClips, SamplesThatAreNotFiniteAreSilent) {
  LoneClient ann;
  Signal hiss = noise(4800);
  hiss[1000] = NAN;
  hiss[3000] = INFINITY;
  ASSERT_TRUE(ann->add_clip("wild", hiss));
  hiss[1000] = hiss[3000] = 0;
  ASSERT_TRUE(ann->play("wild"));
  EXPECT_LT(error_against(ann.run(150ms), hiss), 1e-4);
}

TEST(HostClips, AClipMayHaveTheMostSamplesAndNoMore) {
  LoneClient ann;
  const Signal samples(ClipFormat::max_samples + 1);
  EXPECT_EQ(ann->add_clip("long", samples).error().code, Errc::over_limit);
  EXPECT_TRUE(ann->add_clip("long", View{samples}.subspan(1)));
}

TEST(HostClips, BadInputIsRefusedWithItsCause) {
  LoneClient ann;
  const Signal samples(9);
  for (const auto& [format, cause] : {std::pair{ClipFormat{.rate = -1}, "sample rate"},
                                      {{.channels = 0}, "0 channels"},
                                      {{.channels = 2}, "whole number of frames"},
                                      {{.loop = LoopPoints{-1, 5}}, "loop"},
                                      {{.loop = LoopPoints{5, 5}}, "loop"},
                                      {{.loop = LoopPoints{0, 10}}, "loop"}}) {
    const auto added = ann->add_clip("clip", samples, format);
    ASSERT_FALSE(added);
    EXPECT_EQ(added.error().code, Errc::bad_argument);
    EXPECT_THAT(added.error().message, testing::AllOf(HasSubstr("clip: "), HasSubstr(cause)));
  }
  EXPECT_THAT(ann->add_clip("clip", {}).error().message, HasSubstr("no samples"));
  EXPECT_EQ(ann->add_clip("../clip", samples).error().code, Errc::bad_name);
}

}  // namespace
}  // namespace earshot::test

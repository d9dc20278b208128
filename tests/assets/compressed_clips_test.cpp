#include <gmock/gmock.h>
#include <sndfile.h>

#include <thread>

#include "mixer/sources/partial_clip.hpp"
#include "support/decode.hpp"
#include "support/disk.hpp"
#include "support/game.hpp"
#include "support/lone_client.hpp"

namespace earshot::test {
namespace {

Blob ogg(unsigned seed) {
  Signal hiss = noise(72'000, seed);
  for (float& sample : hiss) sample /= 2;
  return encode(hiss, 48'000, 1, SF_FORMAT_OGG | SF_FORMAT_VORBIS);
}

/// The files would take 17 MB decoded.
class CompressedClips : public testing::Test {
 protected:
  static constexpr int count = 60;
  static constexpr std::size_t budget = 6'000'000;

  void precache(LoneClient& client) const {
    for (int i = 0; i < count; ++i) {
      client.files->add(std::to_string(i), file);
      ASSERT_TRUE(client->load(std::to_string(i)));
    }
  }

  Blob file = ogg(1);
  Signal samples = decode(file).left;
  LoneClient ann{{.loading = Loading::in_step, .cache_bytes = budget}};
};

TEST_F(CompressedClips, AllStayReadyWithinTheCacheAndAreReadOnlyOnce) {
  precache(ann);
  for (int i = 0; i < count; ++i) {
    ASSERT_TRUE(ann->play(std::to_string(i)));
    EXPECT_LT(error_against(ann.run(1550ms), samples, 256), 1e-4);
    EXPECT_EQ(ann.files->opens(std::to_string(i)), 1);
    EXPECT_LT(ann->stats().cache_bytes, budget * 2 / 3);
  }
  EXPECT_THAT(ann.problems, testing::IsEmpty());
}

TEST_F(CompressedClips, TheCacheCountsTheFilesTheHeadsAndWhatIsPlaying) {
  precache(ann);
  const std::size_t at_rest = ann->stats().cache_bytes;
  EXPECT_GT(at_rest, count * (file.size() + 20'000));
  for (int i = 50; i < 55; ++i) ASSERT_TRUE(ann->play(std::to_string(i)));
  EXPECT_NEAR(static_cast<double>(ann->stats().cache_bytes - at_rest), 5 * 288'000, 30'000);
}

TEST_F(CompressedClips, OffsetsPitchesAndLoopsSoundAsFromAWholeClip) {
  for (const SoundOptions& options : {SoundOptions{.pitch = 4},
                                      {.offset = 1200ms},
                                      {.at = Vec3{1, 0, 0}, .loop = true, .offset = 1450ms}}) {
    LoneClient packed{
        {.loading = Loading::in_step, .cache_bytes = budget, .speakers = Speakers::headphones}};
    LoneClient whole{{.loading = Loading::in_step, .speakers = Speakers::headphones}};
    precache(packed);
    whole.files->add("59", file);
    ASSERT_TRUE(packed->play("59", options));
    ASSERT_TRUE(whole->play("59", options));
    const Signal expected = whole.run(250ms);
    EXPECT_GT(peak(expected), 0.05);
    EXPECT_LT(largest_difference(packed.run(250ms), expected), 1e-4);
  }
}

TEST_F(CompressedClips, WithThreadsABurstStartsInTheNextBlockAndNeedsNoDisk) {
  LoneClient bob{{.loading = Loading::threads, .cache_bytes = budget}};
  precache(bob);
  ASSERT_TRUE(bob->load("missing"));
  for (; bob.problems.empty(); bob->update()) std::this_thread::sleep_for(1ms);
  bob.files->before_open = [](const std::string&) { ADD_FAILURE() << "a file was opened"; };
  for (int i = 10; i < count; ++i) ASSERT_TRUE(bob->play(std::to_string(i), {.volume = 0.02F}));
  bob.render(3840);
  EXPECT_LT(error_against(bob.left, View{samples}.first(3500), 256), 1e-3);
}

TEST_F(CompressedClips, OtherSoundsEvictTheClipButNotTheFile) {
  ann.files->add("kept", file);
  ASSERT_TRUE(ann->play("kept"));
  ASSERT_TRUE(ann->load("kept"));
  ann.run(1600ms);
  const int opens = ann.files->opens("kept");
  for (int i = 0; i < 10; ++i) ASSERT_TRUE(ann->add_clip(std::to_string(i), Signal(300'000)));
  EXPECT_LE(ann->stats().cache_bytes, budget);
  ASSERT_TRUE(ann->play("kept"));
  EXPECT_LT(error_against(ann.run(1550ms), samples), 1e-4);
  EXPECT_EQ(ann.files->opens("kept"), opens);
}

TEST_F(CompressedClips, AReloadReplacesTheFileInMemory) {
  precache(ann);
  const Blob newer = ogg(2);
  ann.files->add("59", newer);
  ASSERT_TRUE(ann->reload());
  for (int i = 0; i < 20; ++i) ASSERT_TRUE(ann->play(std::to_string(i), {.volume = 0}));
  ann.run(1600ms);
  ASSERT_TRUE(ann->play("59"));
  EXPECT_LT(error_against(ann.run(1550ms), decode(newer).left), 1e-4);
}

TEST_F(CompressedClips, AServerCannotPrecacheMoreThanTheCacheHolds) {
  Game game;
  for (int i = 0; i < count; ++i) {
    game.files->add(std::to_string(i), file);
    ASSERT_TRUE(game.server->precache(std::to_string(i)));
  }
  const Player& bob =
      game.join({.client = {.loading = Loading::in_step, .cache_bytes = 1'500'000}});
  game.wait(100ms);
  EXPECT_LE(bob.client->stats().cache_bytes, 1'500'000);
  EXPECT_THAT(bob.problems, testing::ElementsAre(testing::Field(&Error::code, Errc::over_limit)));
  game.play("40");
  game.wait(2s);
  EXPECT_LT(largest_difference(bob.left(100ms, 1600ms), samples), 1e-4);
}

TEST(PartialClip, AVoiceGetsTheHeadThenItsOwnBlocksAndALoopsSeamLast) {
  const StoredFormat format{48'000, 48'000};
  const FrameReader reader{[](std::int64_t /*first*/, const ChannelSpans& into) {
    into.silence();
    std::ranges::fill(into[StoredChannel::mid], 0.5F);
  }};
  const auto clip = std::make_shared<PartialClip>(
      std::make_shared<Clip>(format, reader, 6000, LoopPoints{0, 6000}), 72'000,
      LoopPoints{0, 60'000});
  const auto once = PartialClip::source(clip, false);
  const auto loop = PartialClip::source(clip, true);
  EXPECT_TRUE(once->request(0, 11'999));
  EXPECT_FALSE(once->request(0, 12'000));
  EXPECT_GE(once->window(11'999).end, 12'000);

  Oversampler oversampler{format, reader};
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(clip->store_next(118'000, oversampler, reader));
  EXPECT_TRUE(once->request(118'000, 125'000));
  EXPECT_GT(once->window(118'000 - format.look_back()).scale, 0);
  EXPECT_FALSE(once->request(50'000, 51'000));
  EXPECT_TRUE(loop->request(118'000, 119'000));
  EXPECT_FALSE(loop->request(118'000, 125'000));
  EXPECT_FALSE(clip->whole());

  while (clip->store_next(118'000, oversampler, reader)) {
  }
  EXPECT_TRUE(loop->request(118'000, 500'000));
  EXPECT_TRUE(clip->whole());
}

}  // namespace
}  // namespace earshot::test

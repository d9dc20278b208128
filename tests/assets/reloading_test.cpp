#include <gmock/gmock.h>

#include <thread>

#include "support/lone_client.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

TEST(Reloading, ALoopKeepsItsPlaceInTheNewFileWhetherItIsAClipOrAStream) {
  for (const std::size_t frames : {std::size_t{48'000} * 3, std::size_t{48'000} * 12}) {
    for (const std::string_view name : {"hum", ""}) {
      LoneClient ann;
      const Signal newer = noise(frames, 2);
      ann.files->add("hum", float_wav(noise(frames, 1)));
      ASSERT_TRUE(ann->play("hum", {.loop = true}));
      ann.run(1500ms);
      ann.files->add("hum", float_wav(newer));
      ASSERT_TRUE(ann->reload(name));
      ann.run(1s);
      // The place is kept to the microsecond, which is a twentieth of a sample.
      EXPECT_LT(error_against(View{ann.left}.subspan(95'900), View{newer}.subspan(96'000, 4800)),
                0.1);
      EXPECT_THAT(ann.problems, testing::IsEmpty());
    }
  }
}

TEST(Reloading, AMergedLoopTakesTheNewFile) {
  LoneClient ann;
  ann.files->add("hum", float_wav(sine(200, 1)));
  ASSERT_TRUE(ann->play("hum", {.merged_loop = true}));
  EXPECT_GT(peak(ann.run(100ms)), 0.1);
  ann.files->add("hum", float_wav(sine(300, 1)));
  ASSERT_TRUE(ann->reload());
  ann.run(500ms);
  EXPECT_NEAR(hertz_in(ann.run(100ms)), 300, 0.1);
}

TEST(Reloading, WithNoNameOneChangedSampleIsFoundAndSoIsAMissingFile) {
  LoneClient ann;
  Signal samples(std::size_t{48'000} * 4);
  ann.files->add("tick", float_wav(samples));
  ASSERT_TRUE(ann->load("tick"));
  ASSERT_TRUE(ann->load("late"));
  ann.run(10ms);
  const std::size_t bytes = ann->stats().cache_bytes;
  samples[150'000] = 0.5;
  ann.files->add("tick", float_wav(samples));
  ann.files->add("late", float_wav(noise(4800)));
  ASSERT_TRUE(ann->reload());
  EXPECT_GT(ann->stats().cache_bytes, bytes + 19'000);
  ASSERT_TRUE(ann->play("tick", {.offset = 3s}));
  EXPECT_NEAR(peak(ann.run(300ms)), 0.5, 0.01);
}

TEST(Reloading, ABadOrHalfWrittenFileLeavesTheOldSoundAndOneMessage) {
  const Blob newer = float_wav(sine(300, 1));
  for (const Blob& bad : {Blob{}, Blob{"not audio at all"}, newer.substr(0, newer.size() / 2)}) {
    LoneClient ann;
    ann.files->add("hum", float_wav(sine(200, 1)));
    ASSERT_TRUE(ann->play("hum", {.loop = true}));
    ASSERT_TRUE(ann->play("hum", {.volume = 0, .merged_loop = true}));
    ann.run(100ms);
    ann.files->add("hum", bad);
    for (int poll = 0; poll < 3; ++poll) {
      ASSERT_TRUE(ann->reload());
      EXPECT_GT(fit_tone(ann.run(400ms), 200).sinad_db, 90);
    }
    EXPECT_THAT(ann.problems, ElementsAre(Field(&Error::message, HasSubstr("not reloaded"))));
    ann.files->add("hum", newer);
    ASSERT_TRUE(ann->reload());
    ann.run(500ms);
    EXPECT_NEAR(hertz_in(ann.run(100ms)), 300, 0.1);
  }
}

TEST(Reloading, TheOldClipCanBeStartedWhileASlowDiskReadsTheNewOne) {
  std::atomic<bool> is_held = false;
  LoneClient ann{{.loading = Loading::threads}};
  ann.files->before_open = [&](const std::string&) { is_held.wait(true); };
  ann.files->add("hum", float_wav(sine(200, 1)));
  ASSERT_TRUE(ann->load("hum"));
  const auto wait_for_more_than = [&](std::size_t bytes) {
    for (; ann->stats().cache_bytes <= bytes; ann->update()) std::this_thread::sleep_for(1ms);
  };
  wait_for_more_than(0);
  const std::size_t old_bytes = ann->stats().cache_bytes;
  is_held = true;
  ann.files->add("hum", float_wav(sine(300, 2)));
  EXPECT_TRUE(ann->reload("hum"));
  EXPECT_TRUE(ann->play("hum", {.loop = true}));
  EXPECT_NEAR(hertz_in(View{ann.run(200ms)}.last(4800)), 200, 0.1);
  is_held = false;
  is_held.notify_all();
  wait_for_more_than(old_bytes);
  EXPECT_NEAR(hertz_in(View{ann.run(600ms)}.last(4800)), 300, 0.1);
}

TEST(Reloading, StreamedMusicMovesToANewFileThatFitsAndOtherwiseKeepsTheOldOne) {
  for (const auto& [seconds, hertz] : {std::pair{12, 300}, {11, 200}}) {
    LoneClient ann;
    ann.files->add("theme", float_wav(sine(200, 12)));
    ASSERT_TRUE(ann->play_menu_music({"theme"}));
    ann.run(1s);
    ann.files->add("theme", float_wav(sine(300, seconds)));
    ASSERT_TRUE(ann->reload());
    for (int i = 0; i < 30; ++i) EXPECT_GT(rms(ann.run(100ms)), 0.1);
    EXPECT_NEAR(hertz_in(ann.run(100ms)), hertz, 0.1);
    ann.run(10s);
    EXPECT_NEAR(hertz_in(ann.run(100ms)), 300, 0.1);
  }
}

TEST(Reloading, AShortTrackThatRepeatsComesRoundAsTheNewFile) {
  LoneClient ann;
  ann.files->add("theme", float_wav(sine(200, 4)));
  ASSERT_TRUE(ann->play_menu_music({"theme"}));
  ann.run(500ms);
  ann.files->add("theme", float_wav(sine(300, 2)));
  ASSERT_TRUE(ann->reload("theme"));
  ann.run(2s);
  EXPECT_NEAR(hertz_in(ann.run(100ms)), 200, 0.1);
  ann.run(6s);
  EXPECT_NEAR(hertz_in(ann.run(100ms)), 300, 0.1);
}

}  // namespace
}  // namespace earshot::test

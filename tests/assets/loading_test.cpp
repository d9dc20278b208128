#include <gmock/gmock.h>
#include <sndfile.h>

#include <atomic>
#include <thread>

#include "support/decode.hpp"
#include "support/disk.hpp"
#include "support/game.hpp"

namespace earshot::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

class Loads : public testing::Test {
 protected:
  Signal hiss = noise(std::size_t{48'000} * 12);
  Game game;
  /// Only clients read these, so that their opens can be counted.
  std::shared_ptr<MemoryFiles> files = std::make_shared<MemoryFiles>();

  void add(const std::string& name, const Blob& blob) {
    game.files->add(name, blob);
    files->add(name, blob);
  }
  void add(const std::string& name, Time length) {
    add(name, float_wav(View{hiss}.first(to_frames(length, 48'000))));
  }
  Player& join(ClientOptions options = {.loading = Loading::in_step}) {
    options.mounts = mounts_of(files);
    return game.join({.client = options});
  }
};

TEST_F(Loads, AFileIsReadAtItsFirstPlayAndOnlyOnce) {
  add("shot.wav", 100ms);
  join();
  ASSERT_TRUE(game.server->index("shot.wav"));
  game.wait(200ms);
  EXPECT_EQ(files->opens("shot.wav"), 0);
  for (const char* name : {"shot.wav", "SHOT.WAV", "./shot.wav"}) {
    game.play(name);
    game.wait(500ms);
  }
  EXPECT_EQ(files->opens("shot.wav"), 1);
}

TEST_F(Loads, PrecachedNamesAreLoadedAtJoin) {
  for (int i = 0; i < 300; ++i) {
    add("sound " + std::to_string(i), 1ms);
    ASSERT_TRUE(game.server->precache("sound " + std::to_string(i)));
  }
  join();
  game.wait(50ms);
  for (int i = 0; i < 300; ++i) EXPECT_EQ(files->opens("sound " + std::to_string(i)), 1);
}

TEST_F(Loads, TheLeastRecentlyUsedClipGoesFirst) {
  for (const char* name : {"a", "b", "c", "d", "e"}) add(name, 100ms);
  const Player& ann = join({.loading = Loading::in_step, .cache_bytes = 90'000});  // Four of them.
  for (const char* name : {"a", "b", "c", "d", "a", "e", "a", "c", "d", "b"}) {
    game.play(name);
    game.wait(300ms);
    EXPECT_LE(ann.client->stats().cache_bytes, 90'000);
  }
  EXPECT_THAT(
      (std::array{files->opens("a"), files->opens("b"), files->opens("c"), files->opens("d")}),
      ElementsAre(1, 2, 1, 1));
}

TEST_F(Loads, AClipThatIsPlayingOutlastsTheBudget) {
  add("a", 500ms);
  const Player& ann = join({.loading = Loading::in_step, .cache_bytes = 1});
  game.play("a");
  game.wait(1s);
  EXPECT_LT(largest_difference(ann.left(0s, 500ms), View{hiss}.first(24'000)), 1e-4);
  EXPECT_EQ(ann.client->stats().cache_bytes, 0);
}

TEST_F(Loads, ALongFileIsStreamedAndHeardWhole) {
  for (const int format : {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, SF_FORMAT_OGG | SF_FORMAT_VORBIS,
                           SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}) {
    const Blob file = encode(hiss, 48'000, 1, format);
    add(std::to_string(format), file);
    const Player& ann = join();
    const Time start = game.now();
    game.play(std::to_string(format), {.to = Audience::only(ann.id), .volume = 0.5});
    game.wait(6s);
    EXPECT_EQ(ann.client->stats().open_streams, 1);
    EXPECT_LT(ann.client->stats().cache_bytes, 250'000);
    game.wait(6500ms);
    Signal expected = decode(file).left;
    for (float& sample : expected) sample /= 2;
    EXPECT_LT(largest_difference(ann.left(start, start + 12s), expected), 1e-4);
    EXPECT_EQ(ann.client->stats().open_streams, 0);
    EXPECT_EQ(ann.client->stats().mixer.stream_dropouts, 0);
  }
}

TEST_F(Loads, ASilentStreamClosesItsFileAndComesBackInTime) {
  add("long", 12s);
  const Player& ann = join();
  const SoundId sound = game.play("long");
  game.wait(2s);
  game.server->set_volume(sound, 0);
  game.wait(4s);
  EXPECT_EQ(ann.client->stats().open_streams, 0);
  game.server->set_volume(sound, 1);
  game.wait(1s);
  EXPECT_LT(largest_difference(ann.left(6500ms, 6900ms), View{hiss}.subspan(312'000, 19'200)),
            1e-4);
}

TEST_F(Loads, ABadFileCostsOneSoundAndOneMessage) {
  add("good.wav", 100ms);
  add("empty.wav", "");
  add("text.wav", "not audio at all");
  const Player& ann = join();
  for (int round = 0; round < 3; ++round) {
    for (const char* name : {"missing.wav", "empty.wav", "text.wav", "good.wav"}) game.play(name);
    game.wait(300ms);
  }
  const auto says = [](const char* name, const char* cause) {
    return Field(&Error::message, AllOf(HasSubstr(name), HasSubstr(cause)));
  };
  EXPECT_THAT(ann.problems, testing::UnorderedElementsAre(says("missing.wav", "no such file"),
                                                          says("empty.wav", "is empty"),
                                                          says("text.wav", "not WAV")));
  EXPECT_THAT(game.problems, testing::UnorderedElementsAreArray(ann.problems));
  EXPECT_LT(largest_difference(ann.left(600ms, 700ms), View{hiss}.first(4800)), 1e-4);
}

TEST_F(Loads, AFileThatArrivesLaterIsFoundAtItsNextPlay) {
  const Player& ann = join();
  game.play("download.wav");
  game.wait(300ms);
  add("download.wav", 100ms);
  game.play("download.wav");
  game.wait(300ms);
  EXPECT_LT(largest_difference(ann.left(300ms, 400ms), View{hiss}.first(4800)), 1e-4);
}

TEST_F(Loads, AStreamThatStartsInMidFileIsReadyOnTime) {
  add("long", 12s);
  const Player& ann = join();
  game.play("long", {.offset = 10s});
  game.wait(300ms);
  EXPECT_LT(largest_difference(ann.left(5ms, 105ms), View{hiss}.subspan(480'240, 4800)), 1e-4);
}

TEST_F(Loads, AFileCutShortPlaysWhatIsThereAndSaysSo) {
  add("half.wav", float_wav(View{hiss}.first(9600)).substr(0, 44 + 4 * 4800));
  const Player& ann = join();
  game.play("half.wav");
  game.wait(400ms);
  EXPECT_LT(largest_difference(ann.left(0s, 100ms), View{hiss}.first(4800)), 1e-4);
  EXPECT_EQ(peak(ann.left(100ms, 300ms)), 0);
  EXPECT_THAT(ann.problems, ElementsAre(Field(&Error::code, Errc::cut_short)));
}

/// Real threads, behind a reader that the test can hold up. Simulated time stands still while
/// they work, so the machine's speed changes nothing.
class SlowReader : public Loads {
 protected:
  SlowReader() {
    files->before_open = [held = held_,
                          test = std::this_thread::get_id()](const std::string& name) {
      EXPECT_NE(std::this_thread::get_id(), test) << "a file was read on the game thread";
      if (name.starts_with("slow")) held->wait(true);
    };
  }
  ~SlowReader() override { let_go(); }

  void hold() { *held_ = true; }
  void let_go() {
    *held_ = false;
    held_->notify_all();
  }
  void wait_for_clip(std::size_t bytes_before = 0) const {
    while (ann.client->stats().cache_bytes == bytes_before) {
      std::this_thread::sleep_for(1ms);
      ann.client->update();
    }
  }
  /// Plays a sound whose file takes `lateness` longer than the client's delay allows.
  void play_late(const std::string& name, Time lateness) {
    hold();
    game.play(name);
    game.wait(65ms + lateness);
    let_go();
    wait_for_clip();
    game.wait(1s);
  }

  Player& ann = join({});

 private:
  std::shared_ptr<std::atomic<bool>> held_ = std::make_shared<std::atomic<bool>>(false);
};

TEST_F(SlowReader, AFirstPlayWaitsForItsClipAndStartsFromSampleZero) {
  add("slow", float_wav(Signal(9600, 0.5)));
  play_late("slow", 80ms);
  const View heard = ann.left(0s, 1s);
  const auto start = onset(heard, 0);
  EXPECT_NEAR(static_cast<double>(start), 0.085 * 48'000, 400);
  EXPECT_NEAR(heard[start], 0.5, 1e-3);
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(heard, [](float s) { return s > 0.25; })),
              9600, 25);
}

TEST_F(SlowReader, AShortSoundThatIsTooLateIsDropped) {
  add("slow", 500ms);
  play_late("slow", 150ms);
  EXPECT_EQ(peak(ann.left(0s, 1s)), 0);
}

TEST_F(SlowReader, ALongSoundThatIsTooLateIsJoinedAtItsTruePoint) {
  add("slow", 3s);
  play_late("slow", 300ms);
  EXPECT_EQ(peak(ann.left(0s, 290ms)), 0);
  EXPECT_LT(largest_difference(ann.left(400ms, 1s), View{hiss}.subspan(19'200, 28'800)), 1e-4);
}

TEST_F(SlowReader, AStuckLoadDoesNotHoldUpAStream) {
  add("long", 12s);
  add("slow", 100ms);
  ASSERT_TRUE(game.server->precache("long"));
  game.wait(100ms);
  wait_for_clip();
  hold();
  game.play("slow");
  game.play("long");
  game.wait(200ms);
  while (ann.client->stats().open_streams == 0) std::this_thread::sleep_for(1ms);
  // Were the refills stuck, all past the head and the first ring would be silent for good.
  double loudest = 0;
  while (loudest < 0.4 && game.now() < 12s) {
    std::this_thread::sleep_for(10ms);
    game.wait(50ms);
    if (game.now() > 4s) loudest = peak(ann.left(game.now() - 150ms, game.now() - 100ms));
  }
  EXPECT_GT(loudest, 0.4);
}

TEST_F(SlowReader, AStreamThatRunsDryFadesIsCountedAndRecoversInTime) {
  const Signal tone = sine(200, 12);
  add("slow stream", float_wav(tone));
  ASSERT_TRUE(game.server->precache("slow stream"));
  game.wait(100ms);
  wait_for_clip();
  hold();
  game.play("slow stream");
  game.wait(2s);
  EXPECT_EQ(ann.client->stats().mixer.stream_dropouts, 1);
  EXPECT_EQ(peak(ann.left(1200ms, 2s)), 0);
  let_go();
  while (game.now() < 12s && peak(ann.left(game.now() - 130ms, game.now() - 80ms)) == 0) {
    std::this_thread::sleep_for(50ms);
    game.wait(50ms);
  }
  const Time back = game.now();
  game.wait(200ms);
  EXPECT_LT(largest_difference(ann.left(back, back + 100ms),
                               View{tone}.subspan(to_frames(back - 100ms, 48'000), 4800)),
            1e-4);
  EXPECT_LT(sharpest_bend(ann.left(101ms, back)), 0.002);
}

}  // namespace
}  // namespace earshot::test

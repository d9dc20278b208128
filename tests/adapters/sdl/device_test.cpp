// SDL's disk driver stands in for hardware: it writes to a file, and fails as a device would.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <optional>
#include <thread>

#include <csignal>

#include "earshot/engine.hpp"
#include "support/daemon.hpp"
#include "support/disk.hpp"

namespace earshot::test {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

class Device : public testing::Test {
 protected:
  Device() {
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", (folder / "socket").c_str(), 1);
  }

  void plug_in(const fs::path& target) const {
    fs::create_symlink(target, folder / "next");
    fs::rename(folder / "next", folder / "socket");
  }
  [[nodiscard]] Signal played(const std::string& name) const {
    const Blob raw = read_blob(folder / name);
    Signal samples(raw.size() / sizeof(float));
    std::copy_n(raw.data(), samples.size() * sizeof(float),
                reinterpret_cast<char*>(samples.data()));
    return samples;
  }

  TemporaryFolder folder;
};

TEST_F(Device, AsksForAboutTenMillisecondsAtATime) {
  std::atomic<std::size_t> samples = 0;
  const auto device = SdlDevice::open([&](std::span<float> out) { samples = out.size(); });
  ASSERT_TRUE(device) << device.error();
  ASSERT_TRUE(eventually([&] { return samples > 0; }));
  EXPECT_EQ(samples, 2 * 512);
}

TEST_F(Device, RefusesACountOfChannelsThatNoSpeakersHave) {
  const auto device = SdlDevice::open([](std::span<float>) {}, {.channels = 4});
  ASSERT_FALSE(device);
  EXPECT_THAT(device.error().message, testing::HasSubstr("1, 2, 6 or 8 channels, not 4"));
}

/// An engine that loops a level of 0.5 at the listener's right.
class EngineSpeakers : public Device {
 protected:
  void start(EngineOptions options) {
    plug_in(folder / "first");
    folder.write("level.wav", float_wav(Signal(48'000, 0.5)));
    options.folders = {folder.path()};
    engine = Engine::open(options).value();
    sound = engine->play("level.wav", {.at = Vec3{1, 0, 0}, .loop = true}).value();
  }

  /// Waits until the last frame of this output has the level in one channel, and no other.
  [[nodiscard]] bool comes_to_play(const std::string& output, int channels, int channel,
                                   double level = 0.5) {
    return eventually([&] {
      engine->update();
      Signal samples = played(output);
      samples.resize(samples.size() / channels * channels);
      if (samples.empty()) return false;
      const std::span frame = std::span{samples}.last(channels);
      return std::abs(std::exchange(frame[channel], 0.0F) - level) < 0.01 && peak(frame) < 0.01;
    });
  }

  std::optional<Engine> engine;
  SoundId sound;
};

TEST_F(EngineSpeakers, ChangeWhileALoopPlaysAndTheClockCountsFrames) {
  start({.speakers = Speakers::surround_7_1});
  ASSERT_TRUE(comes_to_play("first", 8, 7));
  plug_in(folder / "second");
  ASSERT_TRUE(engine->set_speakers(Speakers::stereo));
  ASSERT_TRUE(comes_to_play("second", 2, 1));

  plug_in(folder / "third");
  ASSERT_TRUE(engine->set_speakers(Speakers::headphones));
  EXPECT_EQ(engine->client().speakers(), Speakers::headphones);
  EXPECT_FALSE(fs::exists(folder / "third"));

  // SDL writes each block after it is rendered, and may write silent ones as a device starts.
  const auto frames_written = [&] {
    return static_cast<std::int64_t>(played("first").size() / 8 + played("second").size() / 2);
  };
  const std::int64_t before = frames_written();
  const std::int64_t clock = to_frames(engine->now(), 48'000);
  EXPECT_LE(clock, frames_written() + 3 * 512);
  EXPECT_GE(clock, before / 2);
}

TEST_F(EngineSpeakers, StayAsTheyWereIfTheDeviceCannotBeOpenedAgain) {
  start({});
  ASSERT_TRUE(comes_to_play("first", 2, 1));
  plug_in(folder / "missing/device");
  const auto changed = engine->set_speakers(Speakers::surround_5_1);
  ASSERT_FALSE(changed);
  EXPECT_EQ(changed.error().code, Errc::no_device);
  EXPECT_EQ(engine->client().speakers(), Speakers::stereo);
  plug_in(folder / "second");
  EXPECT_TRUE(comes_to_play("second", 2, 1));
}

TEST_F(EngineSpeakers, TheMixAndAnOcclusionTestThatKnowsTheSoundApply) {
  start({.mix = {.buses = {{.bus = Bus::effects, .volume = 0.5F}}},
         .occlusion = [this](std::span<HearingQuery> queries) {
           for (HearingQuery& query : queries)
             query.answer.volume = query.sound == sound ? 0.5F : 0;
         }});
  EXPECT_TRUE(comes_to_play("first", 2, 1, 0.125));
}

TEST_F(Device, KeepsTimeWhileUnpluggedAndReopensByItself) {
  // Writing to a pipe fails once its reader has gone.
  std::signal(SIGPIPE, SIG_IGN);
  ASSERT_EQ(mkfifo((folder / "speakers").c_str(), S_IRUSR | S_IWUSR), 0);
  const int reader = open((folder / "speakers").c_str(), O_RDWR);
  plug_in(folder / "speakers");
  std::atomic<int> blocks = 0;
  const auto device = SdlDevice::open([&](std::span<float> out) {
    std::ranges::fill(out, 0.25F);
    ++blocks;
  });
  ASSERT_TRUE(device) << device.error();
  plug_in(folder / "missing/device");
  close(reader);
  ASSERT_TRUE(eventually([&] { return !device->is_connected(); }));
  const int before = blocks;
  ASSERT_TRUE(eventually([&] { return blocks > before + 10; }));
  EXPECT_FALSE(device->is_connected());

  plug_in(folder / "headphones");
  EXPECT_TRUE(eventually([&] { return peak(played("headphones")) == 0.25; }));
  EXPECT_TRUE(device->is_connected());
}

/// An engine whose device writes to a pipe that holds one block. The device waits for the test to
/// read, so its clock is the test's own and the load on the machine cannot make a sound late.
class SteppedEngine : public Device {
 protected:
  static constexpr int block_frames = 512, block_bytes = block_frames * 2 * sizeof(float);

  void SetUp() override {
    setenv("SDL_DISKAUDIODELAY", "0", 1);
    ASSERT_EQ(mkfifo((folder / "socket").c_str(), S_IRUSR | S_IWUSR), 0);
    pipe_ = open((folder / "socket").c_str(), O_RDWR);
    ASSERT_GE(fcntl(pipe_, F_SETPIPE_SZ, block_bytes), block_bytes);
  }
  ~SteppedEngine() override {
    {
      // The device cannot close while it waits to write.
      const std::jthread reader{[this](const std::stop_token& stop) {
        while (!stop.stop_requested()) (void)read_block(10ms);
      }};
      engine.reset();
    }
    close(pipe_);
    unsetenv("SDL_DISKAUDIODELAY");
  }

  void step() {
    const Blob block = read_block(30s);
    if (block.empty()) throw std::runtime_error{"the device has stopped"};
    heard += block;
    engine->update();
  }

  std::optional<Engine> engine;
  Blob heard;

 private:
  [[nodiscard]] Blob read_block(std::chrono::milliseconds timeout) const {
    pollfd readable{.fd = pipe_, .events = POLLIN};
    if (poll(&readable, 1, static_cast<int>(timeout.count())) != 1) return {};
    Blob block(block_bytes, 0);
    block.resize(std::max<ssize_t>(read(pipe_, block.data(), block.size()), 0));
    return block;
  }

  int pipe_ = -1;
};

TEST_F(SteppedEngine, PlaysASoundToItsEnd) {
  folder.write("level.wav", float_wav(Signal(48'000, 0.5)));
  engine = Engine::open({.folders = {folder.path()}}).value();
  EXPECT_EQ(engine->load("none.wav").error().code, Errc::not_found);
  const SoundIndex level = engine->load("level.wav").value();
  ASSERT_TRUE(eventually([&] {
    step();
    return engine->client().stats().cache_bytes > 0;
  }));
  const SoundId sound = engine->play(level, {.at = Vec3{1, 0, 0}}).value();
  for (int blocks = 0; blocks < 200 && engine->is_playing(sound); ++blocks) step();
  ASSERT_FALSE(engine->is_playing(sound));
  // The end has yet to pass through the client's delay and the pipe.
  for (int blocks = 0; blocks < 10; ++blocks) step();

  const Signal samples = raw_samples(heard);
  EXPECT_EQ(peak(channel_of(samples, 0)), 0);
  // A sound that starts a block late fades in and changes speed slightly, so 5 ms are allowed.
  EXPECT_THAT(std::ranges::count_if(samples, [](float s) { return s > 0.4F; }),
              testing::AllOf(testing::Ge(47'760), testing::Le(48'240)));
  EXPECT_EQ(samples.back(), 0);
}

}  // namespace
}  // namespace earshot::test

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

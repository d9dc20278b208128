// SDL's disk driver stands in for hardware: it writes to a file, and fails as a device would.

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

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
  plug_in("/dev/full");
  std::atomic<int> blocks = 0;
  const auto device = SdlDevice::open([&](std::span<float> out) {
    std::ranges::fill(out, 0.25F);
    ++blocks;
  });
  ASSERT_TRUE(device) << device.error();
  plug_in(folder / "missing/device");
  ASSERT_TRUE(eventually([&] { return !device->is_connected(); }));
  const int before = blocks;
  ASSERT_TRUE(eventually([&] { return blocks > before + 10; }));
  EXPECT_FALSE(device->is_connected());

  plug_in(folder / "headphones");
  EXPECT_TRUE(eventually([&] { return peak(played("headphones")) == 0.25; }));
  EXPECT_TRUE(device->is_connected());
}

TEST_F(Device, AnEnginePlaysASoundToItsEnd) {
  folder.write("level.wav", float_wav(Signal(48'000, 0.5)));
  {
    auto engine = Engine::open({.folders = {folder.path()}});
    ASSERT_TRUE(engine) << engine.error();
    EXPECT_EQ(engine->load("none.wav").error().code, Errc::not_found);
    const SoundIndex level = engine->load("level.wav").value();
    ASSERT_TRUE(eventually([&] {
      engine->update();
      return engine->client().stats().cache_bytes > 0;
    }));
    const SoundId sound = engine->play(level, {.at = Vec3{1, 0, 0}}).value();
    ASSERT_TRUE(eventually([&] {
      engine->update();
      return !engine->is_playing(sound);
    }));
  }
  const Signal samples = played("socket");
  EXPECT_EQ(peak(channel_of(samples, 0)), 0);
  // A busy machine may start it late, and so cut its end.
  EXPECT_THAT(std::ranges::count_if(samples, [](float s) { return s > 0.4F; }),
              testing::AllOf(testing::Gt(36'000), testing::Lt(48'200)));
}

}  // namespace
}  // namespace earshot::test

// A device on a real PulseAudio server of the test's own. Set LD_LIBRARY_PATH to try another SDL.

#include <SDL2/SDL.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "earshot/sdl_device.hpp"
#include "support/daemon.hpp"
#include "support/disk.hpp"

namespace earshot::test {
namespace {

class SoundServerRestart : public testing::Test {
 protected:
  SoundServerRestart() {
    for (const char* name : {"HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"})
      setenv(name, home_.c_str(), 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "", 1);
    setenv("PULSE_SERVER", ("unix:" + home_ + "/socket").c_str(), 1);
    setenv("SDL_AUDIODRIVER", "pulseaudio", 1);
  }
  ~SoundServerRestart() override { SDL_Quit(); }

  [[nodiscard]] bool start_server() {
    server.emplace(
        std::vector<std::string>{
            "pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "-L",
            "module-null-sink rate=48000", "-L",
            "module-native-protocol-unix auth-anonymous=1 socket=" + home_ + "/socket"},
        folder_ / "log");
    return comes_to_have("sinks");
  }
  [[nodiscard]] bool comes_to_have(const std::string& things) const {
    const std::string command = fmt::format("pactl list short {} 2>&1 | grep -q 48000Hz", things);
    return eventually([&] { return std::system(command.c_str()) == 0; });
  }

 private:
  TemporaryFolder folder_;
  std::string home_ = folder_.path().string();

 protected:
  std::optional<Daemon> server;
};

TEST_F(SoundServerRestart, TheDeviceReconnectsThoughTheHostHoldsSdlAudioAndADeviceOfItsOwn) {
  ASSERT_TRUE(start_server());
  ASSERT_EQ(SDL_InitSubSystem(SDL_INIT_AUDIO), 0) << SDL_GetError();
  const SDL_AudioSpec format{.freq = 48'000, .format = AUDIO_F32SYS, .channels = 2, .samples = 512};
  const SDL_AudioDeviceID hosts = SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0);
  ASSERT_NE(hosts, 0) << SDL_GetError();
  const auto device = SdlDevice::open([](std::span<float> out) { std::ranges::fill(out, 0.0F); });
  ASSERT_TRUE(device) << device.error();

  server.reset();
  ASSERT_TRUE(eventually([&] { return !device->is_connected(); }));
  ASSERT_TRUE(start_server());
  ASSERT_TRUE(eventually([&] { return device->is_connected(); }));
  EXPECT_TRUE(comes_to_have("sink-inputs"));
  EXPECT_NE(SDL_WasInit(SDL_INIT_AUDIO), 0);
  // The host's number must not have become that of the new device.
  EXPECT_EQ(SDL_GetAudioDeviceStatus(hosts), SDL_AUDIO_STOPPED);
}

}  // namespace
}  // namespace earshot::test

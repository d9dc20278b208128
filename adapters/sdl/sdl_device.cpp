#include "earshot/sdl_device.hpp"

#include <SDL.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace earshot {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr Time check_interval = 50ms, retry_interval = 500ms;

int buffer_frames(const DeviceOptions& options) {
  const auto wanted = std::clamp<std::int64_t>(to_frames(options.buffer, options.rate), 64, 16'384);
  return static_cast<int>(std::bit_floor(static_cast<std::uint64_t>(wanted * 3 / 2)));
}

int start_audio_subsystem() {
  // Otherwise SDL would turn Ctrl-C into an event that nobody reads.
  const bool unset = SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS) == nullptr;
  if (unset) SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  const int result = SDL_InitSubSystem(SDL_INIT_AUDIO);
  if (unset) SDL_ResetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
  return result;
}

}  // namespace

class SdlDevice::Impl {
 public:
  Impl(Render render, DeviceOptions options)
      : render_{std::move(render)}, options_{std::move(options)} {}
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  ~Impl() {
    {
      const std::scoped_lock lock{mutex_};
      stopping_ = true;
    }
    stopped_.notify_one();
    if (supervisor_.joinable()) supervisor_.join();
    disconnect();
  }

  Result<void> start() {
    auto connected = connect(options_.name);
    if (connected) supervisor_ = std::thread{[this] { supervise(); }};
    return connected;
  }

  [[nodiscard]] bool is_connected() const { return device_ != 0; }

 private:
  // The subsystem is restarted for each try, because a sound server may be what went away.
  Result<void> connect(const std::string& name) {
    const auto no_device = [] {
      return fail(Errc::no_device,
                  std::string{"no sound device could be opened: "} + SDL_GetError());
    };
    if (start_audio_subsystem() != 0) return no_device();
    SDL_AudioSpec wanted{};
    wanted.freq = options_.rate;
    wanted.format = AUDIO_F32SYS;
    wanted.channels = 2;
    wanted.samples = static_cast<Uint16>(buffer_frames(options_));
    wanted.userdata = this;
    wanted.callback = [](void* self, Uint8* bytes, int size) {
      static_cast<Impl*>(self)->render_({reinterpret_cast<float*>(bytes), size / sizeof(float)});
    };
    device_ = SDL_OpenAudioDevice(name.empty() ? nullptr : name.c_str(), 0, &wanted, nullptr, 0);
    if (device_ == 0) {
      auto failure = no_device();
      SDL_QuitSubSystem(SDL_INIT_AUDIO);
      return failure;
    }
    SDL_PauseAudioDevice(device_, 0);
    return {};
  }

  void disconnect() {
    if (device_ == 0) return;
    SDL_CloseAudioDevice(device_.exchange(0));
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
  }

  /// Returns false when it is time to stop.
  bool sleep(Time duration) {
    std::unique_lock lock{mutex_};
    return !stopped_.wait_for(lock, duration, [this] { return stopping_; });
  }

  void supervise() {
    while (sleep(check_interval)) {
      if (SDL_GetAudioDeviceStatus(device_) != SDL_AUDIO_STOPPED) continue;
      disconnect();
      if (!stand_in()) return;
    }
  }

  /// Discards samples in real time until a device opens. Returns false when it is time to stop.
  bool stand_in() {
    const int frames = buffer_frames(options_);
    std::vector<float> discarded(std::size_t{2} * frames);
    const Clock::time_point began = Clock::now();
    Time next_try{0};
    for (std::int64_t done = 0; sleep(to_time(frames, options_.rate) / 2);) {
      const auto passed = std::chrono::duration_cast<Time>(Clock::now() - began);
      for (; done + frames <= to_frames(passed, options_.rate); done += frames) render_(discarded);
      if (passed < next_try) continue;
      if (connect(options_.name) || (!options_.name.empty() && connect({}))) return true;
      next_try = passed + retry_interval;
    }
    return false;
  }

  Render render_;
  DeviceOptions options_;
  std::atomic<SDL_AudioDeviceID> device_{0};
  std::mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ = false;
  std::thread supervisor_;
};

Result<SdlDevice> SdlDevice::open(Render render, DeviceOptions options) {
  if (!render || options.rate < 8'000 || options.rate > 384'000) {
    return fail(Errc::bad_argument,
                "a device needs a render function and a rate from 8,000 to 384,000");
  }
  auto impl = std::make_unique<Impl>(std::move(render), std::move(options));
  return impl->start().map([&] { return SdlDevice{std::move(impl)}; });
}

std::vector<std::string> SdlDevice::names() {
  std::vector<std::string> found;
  if (start_audio_subsystem() != 0) return found;
  for (int index = 0, count = SDL_GetNumAudioDevices(0); index < count; ++index) {
    if (const char* name = SDL_GetAudioDeviceName(index, 0)) found.emplace_back(name);
  }
  SDL_QuitSubSystem(SDL_INIT_AUDIO);
  return found;
}

SdlDevice::SdlDevice(std::unique_ptr<Impl> impl) : impl_{std::move(impl)} {}
SdlDevice::SdlDevice(SdlDevice&& other) noexcept = default;
SdlDevice& SdlDevice::operator=(SdlDevice&& other) noexcept = default;
SdlDevice::~SdlDevice() = default;

bool SdlDevice::is_connected() const { return impl_->is_connected(); }

}  // namespace earshot

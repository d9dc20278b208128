#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "earshot/result.hpp"
#include "earshot/time.hpp"

namespace earshot {

struct DeviceOptions {
  int rate = 48'000;
  Time buffer = std::chrono::milliseconds{10};  ///< Rounded to a power of two of frames.
  std::string name{};                           ///< Empty: the system's default output.
};

/// A sound output, through SDL2. If it is unplugged, it keeps pulling samples in real time, so that
/// sounds keep their place, and reopens by itself. Link `Earshot::sdl`.
///
/// From SDL 2.28, a sound server that has restarted is reached only by restarting SDL's audio
/// driver. That is done once no output works, and it closes the host's own dead SDL devices.
class SdlDevice {
 public:
  /// Fills interleaved left and right samples. It is never called by two threads at once.
  using Render = std::function<void(std::span<float>)>;

  /// Starts calling `render` at once, and stops when the device is destroyed. Any thread.
  [[nodiscard]] static Result<SdlDevice> open(Render render, DeviceOptions options = {});
  /// The outputs that there are, for `DeviceOptions::name`. Any thread.
  [[nodiscard]] static std::vector<std::string> names();
  SdlDevice(SdlDevice&& other) noexcept;
  SdlDevice& operator=(SdlDevice&& other) noexcept;
  ~SdlDevice();

  /// Any thread.
  [[nodiscard]] bool is_connected() const;

 private:
  class Impl;
  explicit SdlDevice(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot

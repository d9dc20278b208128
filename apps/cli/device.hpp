#pragma once

#include "cli/terminal.hpp"
#include "common/quiet.hpp"
#include "earshot/sdl_device.hpp"
#include "scene/simulated_client.hpp"

namespace earshot::apps::cli {

/// How long a last fade needs to leave the device's buffer.
inline constexpr Time device_drain = std::chrono::milliseconds{50};

/// `advice` is added to the message if there is no device.
[[nodiscard]] inline Result<SdlDevice> open_device(SdlDevice::Render render, int channels,
                                                   const std::string& advice) {
  const QuietStandardError quiet;
  auto device = SdlDevice::open(std::move(render), {.rate = output_rate, .channels = channels});
  if (device) return device;
  return fail(device.error().code, device.error().message + "; " + advice);
}

}  // namespace earshot::apps::cli

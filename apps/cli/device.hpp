#pragma once

#include "earshot/sdl_device.hpp"
#include "seat.hpp"
#include "terminal.hpp"

namespace earshot::cli {

/// How long a last fade needs to leave the device's buffer.
inline constexpr Time device_drain = std::chrono::milliseconds{50};

/// `way_out` is added to the message if there is no device.
[[nodiscard]] inline Result<SdlDevice> open_device(SdlDevice::Render render,
                                                   const std::string& way_out) {
  const QuietStandardError quiet;
  auto device = SdlDevice::open(std::move(render), {.rate = output_rate});
  if (device) return device;
  return fail(device.error().code, device.error().message + "; " + way_out);
}

}  // namespace earshot::cli

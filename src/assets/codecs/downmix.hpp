#pragma once

#include <cmath>
#include <vector>

#include "assets/headers/layout.hpp"
#include "core/stored_channels.hpp"

namespace earshot {

/// Floats may pass full scale, but one wild sample must not set a whole clip's scale.
[[nodiscard]] inline float sanitize_sample(float sample) {
  constexpr float loudest = 16;
  return std::isfinite(sample) ? std::clamp(sample, -loudest, loudest) : 0;
}

/// Where one channel of a file goes.
struct ChannelGains {
  float left = 0, right = 0;  ///< In the stereo downmix.
  /// The speakers that share the channel's power in surround. With none, it stays in the front
  /// pair. The mixer takes a fixed share of each out of the downmix, so `left` and `right` must
  /// match it.
  std::vector<StoredChannel> speakers{};

  [[nodiscard]] float mid() const { return (left + right) / 2; }
  [[nodiscard]] float side() const { return (left - right) / 2; }
};

/// The gains of each channel of a file, in the file's order.
[[nodiscard]] std::vector<ChannelGains> downmix_gains(const Layout& layout);

/// How many stored channels the file has sound for in surround, besides mid and side.
[[nodiscard]] std::size_t surround_channel_count(const Layout& layout);

}  // namespace earshot

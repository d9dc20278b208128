#pragma once

#include <vector>

#include "assets/headers/layout.hpp"
#include "core/stored_channels.hpp"

namespace earshot {

/// Where one channel of a file goes.
struct ChannelGains {
  float left = 0, right = 0;  ///< In the stereo downmix.
  /// The speakers that share the channel's power in surround. With none, it stays in the front
  /// pair. The mixer takes a fixed share of each out of the downmix, so `left` and `right` must
  /// match it.
  std::vector<StoredChannel> speakers{};
};

/// The gains of each channel of a file, in the file's order.
[[nodiscard]] std::vector<ChannelGains> downmix_gains(const Layout& layout);

/// How many stored channels the file has sound for in surround, besides mid and side.
[[nodiscard]] std::size_t surround_channel_count(const Layout& layout);

}  // namespace earshot

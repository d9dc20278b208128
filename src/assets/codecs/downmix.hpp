#pragma once

#include <vector>

#include "assets/headers/layout.hpp"

namespace earshot {

/// How much of a channel goes to each ear.
struct ChannelGains {
  float left = 0, right = 0;
};

/// The gains of each channel of a file, in the file's order.
[[nodiscard]] std::vector<ChannelGains> downmix_gains(const Layout& layout);

}  // namespace earshot

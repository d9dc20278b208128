#pragma once

#include <fmt/format.h>

#include <charconv>

#include "earshot/enet.hpp"

namespace earshot::apps {

[[nodiscard]] inline Result<EnetClientOptions> parse_address(const std::string& address) {
  EnetClientOptions options;
  const std::size_t colon = address.rfind(':');
  if (colon != std::string::npos && colon > 0) {
    options.host = address.substr(0, colon);
    const char* const end = address.data() + address.size();
    const auto [next, error] = std::from_chars(address.data() + colon + 1, end, options.port);
    if (error == std::errc{} && next == end && options.port > 0) return options;
  }
  return fail(Errc::bad_argument,
              fmt::format("{} is not HOST:PORT, such as 127.0.0.1:7777", address));
}

}  // namespace earshot::apps

#pragma once

#include <span>
#include <string>
#include <string_view>

namespace earshot {

/// The start of a user's text, for a message.
[[nodiscard]] std::string shortened(std::string_view text);
[[nodiscard]] std::string in_quotes(std::string_view text);

/// Asks whether the nearest of `known` was meant, or lists them all if none is near.
[[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string_view> known);

}  // namespace earshot

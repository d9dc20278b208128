#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace earshot {

/// `text` with case folded and accents composed, or nothing if it is not UTF-8.
[[nodiscard]] std::optional<std::string> fold_case(std::string_view text);

}  // namespace earshot

#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace earshot::apps {

/// Empty unless the whole text is a number. A leading `+` is allowed.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional{number}
                                                                  : std::nullopt;
}

}  // namespace earshot::apps

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "earshot/result.hpp"

namespace earshot {

namespace {

/// Bidirectional overrides count too, because they would reorder what is printed after them.
bool is_control(utf8proc_int32_t character) {
  return utf8proc_category(character) == UTF8PROC_CATEGORY_CC ||
         (character >= 0x202a && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  // Every sound's name is checked here, and most are plain ASCII.
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string{text};
  std::string safe;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       std::ssize(text), &character);
    if (size > 0 && !is_control(character)) {
      safe += text.substr(0, size);
      text.remove_prefix(size);
    } else {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    }
  }
  return safe;
}

}  // namespace earshot

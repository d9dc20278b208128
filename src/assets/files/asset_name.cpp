#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>

#include "assets/files/fold_case.hpp"
#include "earshot/files.hpp"

namespace earshot {

std::optional<std::string> fold_case(std::string_view text) {
  // Most names are ASCII, for which Unicode's tables are many times slower.
  if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) {
    std::string lower{text};
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
  }
  utf8proc_uint8_t* folded = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                   &folded, static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner{folded, std::free};
  if (size < 0) return std::nullopt;
  return std::string(folded, folded + size);
}

Result<AssetName> AssetName::parse(std::string_view name) {
  if (name.size() > max_bytes) {
    return fail(Errc::bad_name, fmt::format("{}...: the name is {} bytes long and the limit is {}",
                                            name.substr(0, 40), name.size(), max_bytes));
  }
  const auto refuse = [name](std::string_view why) {
    return fail(Errc::bad_name, fmt::format("{}: {}", name.empty() ? "\"\"" : name, why));
  };
  if (printable(name) != name) return refuse("a name must be UTF-8 with no control characters");

  std::string slashed{name};
  std::ranges::replace(slashed, '\\', '/');
  constexpr std::string_view absolute =
      "the name is an absolute path; mount its folder and name the file inside it";
  const auto has_drive = [](std::string_view path) { return path.size() > 1 && path[1] == ':'; };
  if (slashed.starts_with('/') || has_drive(slashed)) return refuse(absolute);

  std::vector<std::string_view> parts;
  for (std::string_view rest = slashed; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    if (part == "..") {
      if (parts.empty()) return refuse("the name leads outside the mounts; mount that folder");
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.push_back(part);
    }
  }
  if (parts.empty()) return refuse("the name is empty");
  if (has_drive(parts.front())) return refuse(absolute);

  std::string text = fmt::format("{}", fmt::join(parts, "/"));
  std::string key = fold_case(text).value_or(text);
  return AssetName{std::move(text), std::move(key)};
}

}  // namespace earshot

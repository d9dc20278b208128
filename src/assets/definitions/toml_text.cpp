#include "assets/definitions/toml_text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "assets/definitions/spelling.hpp"
#include "core/text_converter.hpp"
#include "earshot/definitions.hpp"

namespace earshot {
namespace {

constexpr auto npos = std::string_view::npos;

struct Fault {
  std::size_t offset;
  std::string why;
};

std::optional<Fault> check_encoding(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\0') return Fault{at, "it has a zero byte, as UTF-16 does; save it as UTF-8"};
    if (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))
      return Fault{at, "a line ends in CR alone; save the file with LF or CRLF line endings"};
    if ((text[at] & 0x80) == 0) continue;
    utf8proc_int32_t letter = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text[at]),
                                       std::ssize(text) - static_cast<std::ptrdiff_t>(at), &letter);
    if (size < 0) {
      return Fault{at, fmt::format("the byte {} is not UTF-8, so the file may be Windows-1252 or "
                                   "\"ANSI\"; save it as UTF-8",
                                   text.substr(at, 1))};
    }
    at += size - 1;
  }
  return std::nullopt;
}

/// The offset of the last quote of the string that opens at `at`. One that is left open ends with
/// its line, or with the text.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const bool is_long = text.substr(at).starts_with(quote == '"' ? R"(""")" : "'''");
  const std::string_view closing = text.substr(at, is_long ? 3 : 1);
  for (at += closing.size(); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (text[at] == '\n' && !is_long) {
      return at - 1;
    } else if (text[at] == quote && text.substr(at).starts_with(closing)) {
      // A long string may end in quotes of its own.
      return is_long ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
    }
  }
  return text.size();
}

/// Counts punctuation outside strings and comments. After a syntax error the counts may be wrong,
/// but the parser stops there.
class SizeCheck {
 public:
  std::optional<Fault> run(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '"' || text[at] == '\'') {
        at = end_of_string(text, at);
      } else if (text[at] == '#') {
        at = std::min(text.find('\n', at), text.size()) - 1;
      } else if (count(text[at])) {
        if (auto why = excess()) return Fault{at, std::move(*why)};
      }
    }
    return std::nullopt;
  }

 private:
  /// Returns whether the letter is punctuation.
  bool count(char letter) {
    switch (letter) {
      case '.':
        ++dots_;
        return true;
      case '[':
      case '{':
        ++depth_;
        if (in_value_) ++values_;
        break;
      case ']':
      case '}':
        if (depth_ > 0 && --depth_ == 0 && !in_value_) ++names_;
        if (!in_value_) names_ += dots_;
        break;
      case '=':
        if (dots_ > 0) names_ += dots_ + 1;
        if (!std::exchange(in_value_, true)) ++values_;
        break;
      case ',':
        ++values_;
        break;
      case '\n':
        if (depth_ == 0) in_value_ = false;
        break;
      default:
        return false;
    }
    dots_ = 0;
    return true;
  }

  [[nodiscard]] std::optional<std::string> excess() const {
    if (std::max(depth_, dots_ + 1) > Definitions::deepest_nesting)
      return fmt::format("brackets or dots nest more than {} deep", Definitions::deepest_nesting);
    if (values_ > Definitions::most_values)
      return fmt::format("the file has more than {} values", Definitions::most_values);
    if (names_ > Definitions::most_header_names) {
      return fmt::format("the file's headers and dotted keys have more than {} names",
                         Definitions::most_header_names);
    }
    return std::nullopt;
  }

  std::size_t depth_ = 0, dots_ = 0, values_ = 0, names_ = 0;
  bool in_value_ = false;
};

std::string_view line_of(std::string_view text, std::size_t line) {
  for (; line > 1; --line) text.remove_prefix(text.find('\n') + 1);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_first_of("\r\n"));
}

std::optional<std::string_view> usual_cause(std::string_view line, std::string_view parser_words) {
  if (parser_words.find("escape") != npos || parser_words.find("unicode scalar") != npos)
    return backslash_advice;
  for (std::size_t at = 0; at < line.size() && line[at] != '#'; ++at) {
    if (line[at] == '"' || line[at] == '\'') {
      at = end_of_string(line, at);
    } else if ((line[at] & 0x80) != 0) {
      const auto is_next = [&](std::string_view mark) { return line.substr(at).starts_with(mark); };
      if (std::ranges::any_of(std::array{"“", "”", "„", "‘", "’", "«"}, is_next))
        return "it has curly quotes; type straight ones";
      if (is_next("\u00a0")) return "it has a non-breaking space; type a plain one";
      return "outside quotes, TOML allows only ASCII";
    }
  }
  if (parser_words.find("saw ','") != npos && line.find('[') == npos)
    return "decimals take a point, and a list takes brackets";
  return std::nullopt;
}

}  // namespace

Result<std::string> prepare_toml(std::string_view bytes, std::string_view file_name) {
  if (bytes.size() > Definitions::most_bytes) {
    return fail(Errc::over_limit, fmt::format("{}: it has {} bytes, and the limit is {}", file_name,
                                              bytes.size(), Definitions::most_bytes));
  }
  std::optional<std::string> text{bytes};
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    text = TextConverter{"UTF-16"}.convert(std::move(*text));
  if (!text) {
    return fail(
        Errc::bad_argument,
        fmt::format("{}: it starts as UTF-16, but is damaged; save it as UTF-8", file_name));
  }
  if (text->starts_with("\xef\xbb\xbf")) text->erase(0, 3);

  std::optional<Fault> fault = check_encoding(*text);
  if (!fault) fault = SizeCheck{}.run(*text);
  if (!fault) return std::move(*text);
  const auto line = 1 + std::ranges::count(std::string_view{*text}.substr(0, fault->offset), '\n');
  return fail(Errc::bad_argument, fmt::format("{}:{}: {}", file_name, line, fault->why));
}

std::string explain_syntax(std::string_view text, std::size_t line, std::string_view parser_words) {
  const std::string_view shown = line_of(text, line);
  return fmt::format("{}: {}", shortened(shown),
                     usual_cause(shown, parser_words).value_or(parser_words));
}

}  // namespace earshot

#include "assets/definitions/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "assets/files/fold_case.hpp"

namespace earshot {
namespace {

constexpr std::size_t longest_quote = 64;

/// How many letters must be added, dropped, changed or swapped to turn one word into the other.
std::size_t count_edits(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string shortened(std::string_view text) {
  if (text.size() <= longest_quote) return std::string{text};
  std::size_t size = longest_quote;
  while (size > 0 && (text[size] & 0xc0) == 0x80) --size;  // A letter is never cut in half.
  return fmt::format("{}...", text.substr(0, size));
}

std::string in_quotes(std::string_view text) { return fmt::format("\"{}\"", shortened(text)); }

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
  const std::string folded = fold_case(word.substr(0, longest_quote)).value_or("");
  const auto edits = [&](std::string_view each) {
    return count_edits(folded, fold_case(each).value_or(""));
  };
  const auto nearest = std::ranges::min_element(known, {}, edits);
  if (nearest != known.end() && edits(*nearest) <= std::max<std::size_t>(1, nearest->size() / 3))
    return fmt::format("did you mean {}?", in_quotes(*nearest));
  return fmt::format("use one of: {}", fmt::join(known, ", "));
}

}  // namespace earshot

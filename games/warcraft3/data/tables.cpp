#include "warcraft3/data/tables.hpp"

#include <fmt/format.h>
#include <cassert>

namespace earshot::warcraft3 {
namespace {

Result<std::string_view> without_mark(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    return fail(Errc::bad_table, "line 1: it is saved as UTF-16; save it as UTF-8");
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string_view consume_line(std::string_view& text) {
  const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  return line;
}

/// A doubled semicolon is part of a field, and so is one inside a value's quotes.
std::string_view consume_field(std::string_view& line) {
  const bool is_quoted = line.starts_with("K\"");
  std::size_t end = is_quoted ? 3 : 0;
  for (; (end = line.find(';', end)) != line.npos; ++end) {
    if (line.substr(end).starts_with(";;")) {
      ++end;
    } else if (!is_quoted || line[end - 1] == '"') {
      break;
    }
  }
  const std::string_view field = line.substr(0, end);
  line.remove_prefix(std::min(field.size() + 1, line.size()));
  return field;
}

std::string value_of(std::string_view written) {
  written = trimmed(written);
  if (written.starts_with('"')) written = written.substr(1, written.rfind('"') - 1);
  std::string value;
  for (std::size_t at = 0; at < written.size(); ++at) {
    value += written[at];
    if (written.substr(at).starts_with(";;")) ++at;
  }
  return std::string{trimmed(value)};
}

struct Cell {
  std::uint32_t row = 1, column = 1;
  std::string_view value{};
};

/// Moves the cursor, and notes the record's value if it has one.
bool read_record(std::string_view fields, Cell& cursor, std::optional<std::string_view>& value) {
  while (!fields.empty()) {
    const std::string_view field = consume_field(fields);
    if (field.starts_with('K')) value = field.substr(1);
    // A formula or a comment may hold anything.
    if (field.starts_with('E') || field.starts_with('A')) break;
    if (!field.starts_with('X') && !field.starts_with('Y')) continue;
    const auto number = number_in<std::uint32_t>(field.substr(1));
    if (!number) return false;
    (field[0] == 'X' ? cursor.column : cursor.row) = *number;
  }
  return true;
}

/// Only cells that are there take room, whatever size the table claims.
Result<void> read_cells(std::string_view text, std::vector<Cell>& cells) {
  if (!trimmed(text).starts_with("ID"))
    return fail(Errc::bad_table, "line 1: it is not an SLK table, which begins with ID");
  Cell cursor;
  int number = 1;
  for (; !text.empty(); ++number) {
    std::string_view line = trimmed(consume_line(text));
    const std::string_view kind = consume_field(line);
    if (kind == "E") return {};
    if (kind != "C" && kind != "F") continue;
    std::optional<std::string_view> value;
    if (!read_record(line, cursor, value))
      return fail(Errc::bad_table, fmt::format("line {}: a row or column is not a number", number));
    if (kind == "C" && value && !text.empty()) cells.push_back({cursor.row, cursor.column, *value});
  }
  return fail(Errc::bad_table,
              fmt::format("line {}: it is cut short, with no closing E", number - 1));
}

}  // namespace

Result<void> read_slk(std::string_view text, std::span<const std::string_view> columns,
                      const std::function<void(std::span<const std::string>)>& visit) {
  assert(!columns.empty());
  std::vector<Cell> cells;
  auto read =
      without_mark(text).and_then([&](std::string_view rest) { return read_cells(rest, cells); });
  std::ranges::stable_sort(cells, {}, &Cell::row);

  std::vector<std::optional<std::uint32_t>> places(columns.size());
  places[0] = 1;
  std::vector<std::string> row(columns.size());
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const Cell& cell = cells[at];
    for (std::size_t wanted = 0; wanted < columns.size(); ++wanted) {
      if (cell.row == 1 && same(value_of(cell.value), columns[wanted]))
        places[wanted] = cell.column;
      if (cell.row > 1 && places[wanted] == cell.column) row[wanted] = value_of(cell.value);
    }
    if (at + 1 < cells.size() && cells[at + 1].row == cell.row) continue;
    if (!items_of(row[0], "").empty()) visit(row);
    for (std::string& each : row) each.clear();
  }
  return read;
}

Result<void> read_ini(std::string_view text, const VisitEntry& visit) {
  return without_mark(text).map([&](std::string_view rest) {
    for (std::string_view section; !rest.empty();) {
      const std::string_view line = trimmed(consume_line(rest));
      const std::size_t equals = line.find('=');
      if (line.starts_with('[')) {
        // It is copied for each entry, and one this long matches nothing.
        constexpr std::size_t longest_section = 64;
        section = trimmed(line.substr(1, line.find(']') - 1)).substr(0, longest_section);
      } else if (!line.starts_with("//") && equals != line.npos) {
        std::string_view value = trimmed(line.substr(equals + 1));
        if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"'))
          value = value.substr(1, value.size() - 2);
        visit(section, trimmed(line.substr(0, equals)), value);
      }
    }
  });
}

}  // namespace earshot::warcraft3

#pragma once

// The game's two kinds of text file. Errors give the line, but not the file.

#include <functional>
#include <span>

#include "warcraft3/data/text.hpp"

namespace earshot::warcraft3 {

/// Gives `visit` each row's cells in the order of `columns`. The first of those is the key: if no
/// column has that name, it is the table's first. A missing cell is empty. The rows before a fault
/// are still given.
[[nodiscard]] Result<void> read_slk(std::string_view text,
                                    std::span<const std::string_view> columns,
                                    const std::function<void(std::span<const std::string>)>& visit);

using VisitEntry =
    std::function<void(std::string_view section, std::string_view key, std::string_view value)>;
[[nodiscard]] Result<void> read_ini(std::string_view text, const VisitEntry& visit);

}  // namespace earshot::warcraft3

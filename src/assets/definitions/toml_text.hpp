#pragma once

#include <string>
#include <string_view>

#include "earshot/result.hpp"

namespace earshot {

inline constexpr std::string_view backslash_advice =
    "a backslash between double quotes starts an escape; write paths with /, or in single quotes";

/// Turns a file's bytes into UTF-8 that is safe to hand to toml++. That parser has no limits of its
/// own on how deep its keys recurse, or on the time and memory that it takes.
[[nodiscard]] Result<std::string> prepare_toml(std::string_view bytes, std::string_view file_name);

/// Describes a syntax error on a line that counts from 1. It gives the usual cause if the line
/// shows one, and otherwise the parser's own words.
[[nodiscard]] std::string explain_syntax(std::string_view text, std::size_t line,
                                         std::string_view parser_words);

}  // namespace earshot

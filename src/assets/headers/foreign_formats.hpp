#pragma once

#include <optional>

#include "assets/headers/file_window.hpp"

namespace earshot {

/// If the bytes at `at` begin a well-known format that only an adapter reads, returns an error that
/// names the format and the adapter.
[[nodiscard]] std::optional<Error> foreign_format(FileWindow& file, std::uint64_t at);

}  // namespace earshot

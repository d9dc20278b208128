#pragma once

#include <filesystem>

#include "earshot/result.hpp"

namespace earshot::apps::cli {

/// Fails if the two paths are one file.
[[nodiscard]] inline Result<void> check_not_input(const std::filesystem::path& written,
                                                  const std::filesystem::path& input) {
  std::error_code ignored;
  if (!std::filesystem::equivalent(written, input, ignored)) return {};
  return fail(Errc::bad_argument, written.string() + " is an input; write to another name");
}

}  // namespace earshot::apps::cli

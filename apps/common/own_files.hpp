#pragma once

#include <filesystem>

namespace earshot::apps {

[[nodiscard]] inline std::filesystem::path program_folder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

/// A file that a bundle carries in place of the system's, or else `otherwise`.
[[nodiscard]] inline std::filesystem::path bundled(const char* name,
                                                   const std::filesystem::path& otherwise = {}) {
  std::error_code ignored;
  const std::filesystem::path path = program_folder().parent_path() / "share/earshot" / name;
  return std::filesystem::exists(path, ignored) ? path : otherwise;
}

}  // namespace earshot::apps

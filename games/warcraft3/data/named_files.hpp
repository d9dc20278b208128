#pragma once

#include "earshot/files.hpp"

namespace earshot::warcraft3 {

inline Result<std::unique_ptr<File>> open_named(const Mounts& mounts, std::string_view name) {
  return AssetName::parse(name).and_then(
      [&](const AssetName& parsed) { return mounts.open(parsed); });
}

/// A table, a script or a sound list. Errors name the file.
inline Result<std::string> read_text(const Mounts& mounts, std::string_view name) {
  constexpr std::size_t longest = std::size_t{64} << 20;
  const auto file = open_named(mounts, name);
  if (!file) return fail(file.error());
  const auto bytes = read_whole(**file, longest);
  if (!bytes) return fail(bytes.error().code, std::string{name} + ": " + bytes.error().message);
  return std::string{bytes->begin(), bytes->end()};
}

}  // namespace earshot::warcraft3

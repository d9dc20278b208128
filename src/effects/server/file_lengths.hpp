#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "earshot/server.hpp"

namespace earshot {

/// What the server knows of the length of one file.
struct FileLength {
  AssetName name;
  std::optional<Time> length{};
  bool is_given = false;  ///< The host has set the length, so the file is never read.
  bool complained = false;
};

/// Reads the lengths of files from their headers, and reports each bad file once.
class FileLengths {
 public:
  explicit FileLengths(const ServerOptions& options)
      : mounts_{options.mounts}, on_problem_{options.on_problem} {}

  /// Adds the name if it is new. The record never moves.
  [[nodiscard]] FileLength& operator[](const AssetName& name) {
    return files_.try_emplace(name.key(), FileLength{name}).first->second;
  }
  /// Does nothing if the length is known.
  void measure(FileLength& file) const {
    if (!file.length) read(file);
  }
  /// Reads one file again, or all, if it was ever read. One that has gone bad keeps its length.
  void reload(const std::optional<AssetName>& only);

 private:
  void read(FileLength& file) const;

  Mounts mounts_;
  std::function<void(const Error&)> on_problem_;
  std::unordered_map<std::string, FileLength> files_;  // By the name's key.
};

}  // namespace earshot

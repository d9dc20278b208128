#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "earshot/result.hpp"

namespace earshot {

/// The name of a file inside the mounts. It is relative and cannot point outside them.
class AssetName {
 public:
  static constexpr std::size_t max_bytes = 255;

  /// Accepts UTF-8 with either slash. Any thread.
  [[nodiscard]] static Result<AssetName> parse(std::string_view name);

  /// As written, but with forward slashes and no `.` or `..` parts.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// `text()` with its case folded. Two names with one key mean the same file.
  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  AssetName(std::string text, std::string key) : text_{std::move(text)}, key_{std::move(key)} {}
  std::string text_, key_;
};

/// An open file. Earshot uses each from one thread at a time, never the audio thread.
class File {
 public:
  virtual ~File() = default;
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Returns how many bytes it read: fewer than asked for only at the end of the file.
  [[nodiscard]] virtual Result<std::size_t> read(std::uint64_t offset,
                                                 std::span<std::uint8_t> into) = 0;
};

/// A source of files. Derive from it to supply the host's own reader.
class Mount {
 public:
  virtual ~Mount() = default;
  /// Fails with `Errc::not_found` to let the next mount try. An error's message gives only the
  /// cause; Earshot adds the name. Called from several threads, possibly at once.
  [[nodiscard]] virtual Result<std::unique_ptr<File>> open(const AssetName& name) const = 0;
};

/// Mounts in search order. Copies are cheap and share the mounts.
class Mounts {
 public:
  /// Adds a mount that is searched after those already added.
  void add(std::shared_ptr<const Mount> mount);
  void add(const Mounts& others) {
    mounts_.insert(mounts_.end(), others.mounts_.begin(), others.mounts_.end());
  }
  /// Adds a folder. Symbolic links that lead out of it are not followed.
  [[nodiscard]] Result<void> add_folder(const std::filesystem::path& folder);

  [[nodiscard]] bool empty() const { return mounts_.empty(); }
  /// Opens `name` from the first mount that holds it. Any thread.
  [[nodiscard]] Result<std::unique_ptr<File>> open(const AssetName& name) const;

 private:
  std::vector<std::shared_ptr<const Mount>> mounts_;
};

/// Opens a regular file on disk. An error's message gives only the cause. Any thread.
[[nodiscard]] Result<std::unique_ptr<File>> open_disk_file(const std::filesystem::path& path);

/// All of a file, unless it is over `most_bytes`. An error's message gives only the cause. Any
/// thread.
[[nodiscard]] Result<std::vector<std::uint8_t>> read_whole(File& file, std::size_t most_bytes);

/// A file over bytes that the host already holds. Any thread.
[[nodiscard]] std::unique_ptr<File> open_memory_file(
    std::shared_ptr<const std::vector<std::uint8_t>> bytes);

}  // namespace earshot

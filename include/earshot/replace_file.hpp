#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "earshot/result.hpp"

namespace earshot {

/// The new contents of a file. Whatever is at the path stays as it is until `commit`, and until
/// then the new bytes have no name, so nothing is left behind if the process ends. Errors name the
/// file. One thread at a time.
class FileReplacement {
 public:
  /// The file need not exist, but its folder must. A symbolic link is followed.
  [[nodiscard]] static Result<FileReplacement> begin(const std::filesystem::path& path);
  FileReplacement(FileReplacement&& other) noexcept;
  FileReplacement& operator=(FileReplacement&& other) noexcept;
  ~FileReplacement();

  /// Once a write has failed, so does every later write, and `commit`.
  Result<void> write(std::uint64_t offset, std::span<const std::byte> bytes);
  Result<void> append(std::span<const std::byte> bytes) { return write(size(), bytes); }
  [[nodiscard]] std::uint64_t size() const;

  /// Waits until the bytes are on the disk. Some file systems report a full disk only here, so to
  /// replace several files together, sync them all before the first `commit`.
  [[nodiscard]] Result<void> sync();
  /// Syncs, and puts the new file in the old one's place, with the old one's mode. Call it once.
  [[nodiscard]] Result<void> commit();

 private:
  struct Impl;
  explicit FileReplacement(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// Replaces or creates the file, whole or not at all. Any thread.
[[nodiscard]] Result<void> replace_file(const std::filesystem::path& path,
                                        std::span<const std::byte> bytes);

}  // namespace earshot

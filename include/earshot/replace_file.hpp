#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "earshot/result.hpp"

namespace earshot {

/// Writes the new contents of a file, and replaces the file atomically. Whatever is at the path
/// stays unchanged until `commit`. Until then the new file has no name, so nothing is left behind
/// if the process ends. Error messages name the file. Use it from one thread at a time.
///
///     auto file = FileReplacement::begin("quick.sav");
///     if (!file) return print_problem(file.error());
///     file->append(bytes);
///     if (auto done = file->commit(); !done) print_problem(done.error());
class FileReplacement {
 public:
  /// Starts an empty replacement. The file need not exist, but this fails if its folder does not. A
  /// symbolic link is followed.
  [[nodiscard]] static Result<FileReplacement> begin(const std::filesystem::path& path);
  FileReplacement(FileReplacement&& other) noexcept;
  FileReplacement& operator=(FileReplacement&& other) noexcept;
  ~FileReplacement();

  /// Writes bytes at an offset in the new file. Once a write has failed, every later write fails
  /// too, and so does `commit`.
  Result<void> write(std::uint64_t offset, std::span<const std::byte> bytes);
  /// Writes bytes at the end of the new file. Fails as `write` does.
  Result<void> append(std::span<const std::byte> bytes) { return write(size(), bytes); }
  /// Returns the size of the new file so far, in bytes.
  [[nodiscard]] std::uint64_t size() const;

  /// Waits until the bytes are on the disk. Some file systems report a full disk only here, so to
  /// replace several files together, sync them all before the first `commit`.
  [[nodiscard]] Result<void> sync();
  /// Syncs the new file and puts it in place of the old one, with the old one's permissions. Call
  /// it only once.
  [[nodiscard]] Result<void> commit();

 private:
  struct Impl;
  explicit FileReplacement(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// Replaces or creates a file atomically, through a `FileReplacement`. Any thread may call it.
[[nodiscard]] Result<void> replace_file(const std::filesystem::path& path,
                                        std::span<const std::byte> bytes);

}  // namespace earshot

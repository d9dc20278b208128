#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <system_error>

namespace earshot {

/// A file with no name, which the system deletes when it is closed or the process ends. All the
/// system calls of `FileReplacement` are here.
class UnnamedFile {
 public:
  UnnamedFile() = default;
  UnnamedFile(const UnnamedFile&) = delete;
  UnnamedFile& operator=(const UnnamedFile&) = delete;
  ~UnnamedFile();

  [[nodiscard]] std::error_code open(const std::filesystem::path& folder);
  /// What `open` does on a file system that cannot name such a file later. `replace` then copies.
  [[nodiscard]] std::error_code open_by_unlinking(const std::filesystem::path& folder);

  [[nodiscard]] std::error_code write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  [[nodiscard]] std::error_code sync() const;
  /// Syncs and closes the file, and gives it the name and mode of `target`, which is in its folder.
  [[nodiscard]] std::error_code replace(const std::filesystem::path& target);

 private:
  [[nodiscard]] std::error_code create(const std::filesystem::path& path, unsigned mode);
  [[nodiscard]] std::error_code copy_to(const UnnamedFile& copy) const;
  [[nodiscard]] std::error_code close_as(const std::filesystem::path& name,
                                         const std::filesystem::path& target);

  int descriptor_ = -1;
};

}  // namespace earshot

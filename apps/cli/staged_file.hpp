#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "earshot/result.hpp"

namespace earshot::cli {

/// A file that is written under another name. Whatever is at its path stays as it is until `commit`
/// succeeds.
class StagedFile {
 public:
  [[nodiscard]] static Result<std::unique_ptr<StagedFile>> create(
      const std::filesystem::path& path);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Where to write.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }
  [[nodiscard]] Result<void> commit();
  [[nodiscard]] tl::unexpected<Error> failure(std::string_view cause) const;

 private:
  explicit StagedFile(std::filesystem::path path) : path_{std::move(path)} {}

  std::filesystem::path path_, target_, temporary_;
};

/// Replaces the file whole, or not at all.
[[nodiscard]] Result<void> replace_file(const std::filesystem::path& path,
                                        std::span<const std::byte> bytes);

/// Fails if the two paths are one file.
[[nodiscard]] Result<void> check_not_input(const std::filesystem::path& written,
                                           const std::filesystem::path& input);

}  // namespace earshot::cli

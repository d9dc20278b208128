#pragma once

#include <array>

#include "assets/headers/layout.hpp"

namespace earshot {

/// A file's size, and a hash of the bytes that a stream's header and head are made from. Data
/// cached from one file is valid for any other file with the same fingerprint.
class FileFingerprint {
 public:
  /// `layout` is null for a format that only the host can decode. Errors do not name the file.
  [[nodiscard]] static Result<FileFingerprint> of(File& file, const Layout* layout);
  /// Covers every byte, for a file that is read whole.
  [[nodiscard]] static Result<FileFingerprint> of_whole(File& file);

  [[nodiscard]] Result<bool> matches(File& file) const;

 private:
  using Ranges = std::array<ByteRange, 3>;

  [[nodiscard]] static Result<FileFingerprint> of_ranges(File& file, const Ranges& ranges);
  [[nodiscard]] Result<std::size_t> hash(File& file) const;

  std::uint64_t size_ = 0;
  Ranges ranges_{};
  std::size_t hash_ = 0;
};

}  // namespace earshot

#pragma once

#include <array>

#include "audiofile/layout.hpp"

namespace earshot {

/// A file's size, and a hash of the bytes that a stream's header and head are made from. What is
/// kept in memory of one file is right for any other file with the same fingerprint.
class FileFingerprint {
 public:
  /// `layout` is null for a format that only the host can decode. Errors give only the cause.
  [[nodiscard]] static Result<FileFingerprint> of(File& file, const Layout* layout);

  [[nodiscard]] Result<bool> matches(File& file) const;

 private:
  [[nodiscard]] Result<std::size_t> hash(File& file) const;

  std::uint64_t size_ = 0;
  std::array<ByteRange, 3> ranges_{};
  std::size_t hash_ = 0;
};

}  // namespace earshot

#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "assets/files/host_calls.hpp"
#include "core/bytes.hpp"

namespace earshot {

/// Buffered random access to a file, for header parsers. A failed read looks like the end of
/// the file and is kept in `failure`.
class FileWindow {
 public:
  /// The most bytes that a header can make a parser hold in memory.
  static constexpr std::size_t max_view = std::size_t{8} << 20;

  explicit FileWindow(File& file) : file_{file}, size_{file.size()} {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }

  /// Up to `count` bytes from `offset`, valid until the next call.
  [[nodiscard]] Bytes view(std::uint64_t offset, std::uint64_t count) {
    if (offset >= size_ || failure_) return {};
    count = std::min<std::uint64_t>({count, size_ - offset, max_view});
    if (offset < start_ || offset + count > start_ + buffer_.size()) {
      start_ = offset;
      buffer_.resize(std::min(std::max(count, read_ahead), size_ - offset));
      const auto got = checked_read(file_, offset, buffer_);
      if (!got) failure_ = got.error();
      buffer_.resize(got.value_or(0));
    }
    return Bytes{buffer_}.sub(offset - start_, count);
  }

 private:
  static constexpr std::uint64_t read_ahead = 1 << 16;

  File& file_;
  std::uint64_t size_;
  std::uint64_t start_ = 0;
  std::vector<std::uint8_t> buffer_;
  std::optional<Error> failure_;
};

}  // namespace earshot

#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace earshot {

/// A view of untrusted bytes. Anything past its end reads as zero, or as empty.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::span<const std::uint8_t> bytes) : bytes_{bytes} {}

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::uint32_t operator[](std::size_t at) const {
    return at < size() ? bytes_[at] : 0;
  }
  [[nodiscard]] Bytes sub(std::size_t at, std::size_t count = SIZE_MAX) const {
    at = std::min(at, size());
    return Bytes{bytes_.subspan(at, std::min(count, size() - at))};
  }
  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<const char*>(bytes_.data()), size()};
  }
  [[nodiscard]] bool has(std::size_t at, std::string_view tag) const {
    return sub(at).text().starts_with(tag);
  }

  /// An unsigned little-endian integer of up to four bytes.
  [[nodiscard]] std::uint32_t little(std::size_t at, std::size_t count) const {
    assert(count <= 4);
    std::uint32_t value = 0;
    while (count-- > 0) value = value << 8 | (*this)[at + count];
    return value;
  }
  [[nodiscard]] std::uint64_t little64(std::size_t at) const {
    return std::uint64_t{little(at + 4, 4)} << 32 | little(at, 4);
  }
  /// An unsigned big-endian integer of up to four bytes.
  [[nodiscard]] std::uint32_t big(std::size_t at, std::size_t count) const {
    assert(count <= 4);
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < count; ++i) value = value << 8 | (*this)[at + i];
    return value;
  }

 private:
  std::span<const std::uint8_t> bytes_;
};

}  // namespace earshot

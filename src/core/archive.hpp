#pragma once

// Plain little-endian fields, for saves and the soundtrack's messages. A type has one `describe`
// function, which both classes run. Every method returns false on bad input.

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "earshot/time.hpp"

namespace earshot {

template <class T>
concept Integer = std::is_integral_v<T> || std::is_enum_v<T>;

class ArchiveWriter {
 public:
  static constexpr bool reading = false;
  std::vector<std::uint8_t> bytes;

  template <Integer T>
  bool field(T value) {
    for (std::size_t i = 0; i < sizeof(T); ++i)
      bytes.push_back(static_cast<std::uint8_t>(static_cast<std::uint64_t>(value) >> 8 * i));
    return true;
  }
  bool field(float value) { return field(std::bit_cast<std::uint32_t>(value)); }
  bool field(Time value) { return field(value.count()); }
  bool field(const std::string& text) {
    field(static_cast<std::uint8_t>(text.size()));
    bytes.insert(bytes.end(), text.begin(), text.end());
    return true;
  }

  template <class T, class Describe>
  bool maybe(const std::optional<T>& value, const Describe& describe) {
    return field(value.has_value()) && (!value || describe(*value));
  }
  template <class T, class Describe>
  bool list(const std::vector<T>& values, std::size_t /*most*/, const Describe& describe) {
    field(static_cast<std::uint32_t>(values.size()));
    for (const T& value : values) describe(value);
    return true;
  }
};

class ArchiveReader {
 public:
  static constexpr bool reading = true;

  explicit ArchiveReader(std::span<const std::uint8_t> bytes) : rest_{bytes} {}
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  template <Integer T>
  [[nodiscard]] bool field(T& value) {
    if (rest_.size() < sizeof(T)) return false;
    std::uint64_t raw = 0;
    for (std::size_t i = 0; i < sizeof(T); ++i) raw |= std::uint64_t{rest_[i]} << 8 * i;
    rest_ = rest_.subspan(sizeof(T));
    value = static_cast<T>(raw);
    return true;
  }
  /// Accepts only finite values.
  [[nodiscard]] bool field(float& value) {
    std::uint32_t raw = 0;
    if (!field(raw)) return false;
    value = std::bit_cast<float>(raw);
    return (raw >> 23 & 0xff) != 0xff;
  }
  /// Accepts only times small enough that adding a few cannot overflow.
  [[nodiscard]] bool field(Time& value) {
    constexpr std::int64_t farthest = std::int64_t{1} << 58;
    std::int64_t count = 0;
    if (!field(count)) return false;
    value = Time{count};
    return count >= -farthest && count <= farthest;
  }
  [[nodiscard]] bool field(std::string& text) {
    std::uint8_t size = 0;
    if (!field(size) || rest_.size() < size) return false;
    text.assign(rest_.begin(), rest_.begin() + size);
    rest_ = rest_.subspan(size);
    return true;
  }

  template <class T, class Describe>
  [[nodiscard]] bool maybe(std::optional<T>& value, const Describe& describe) {
    bool present = false;
    return field(present) && (!present || describe(value.emplace()));
  }
  /// The list grows only as its items are read, so a count alone allocates nothing.
  template <class T, class Describe>
  [[nodiscard]] bool list(std::vector<T>& values, std::size_t most, const Describe& describe) {
    std::uint32_t count = 0;
    if (!field(count) || count > most) return false;
    while (values.size() < count) {
      if (!describe(values.emplace_back())) return false;
    }
    return true;
  }

 private:
  std::span<const std::uint8_t> rest_;
};

template <class Archive, class... Fields>
[[nodiscard]] bool fields(Archive& archive, Fields&... each) {
  return (archive.field(each) && ...);
}

}  // namespace earshot

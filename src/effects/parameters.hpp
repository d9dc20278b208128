#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "earshot/definitions.hpp"

namespace earshot {

/// The values of some of a sound's parameters.
class ParameterValues {
 public:
  struct Entry {
    ParameterKey key{};
    float value = 0;
    bool operator==(const Entry&) const = default;
  };

  [[nodiscard]] std::span<const Entry> entries() const { return {entries_.data(), count_}; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::optional<float> find(ParameterKey key) const {
    const auto found = std::ranges::find(entries(), key, &Entry::key);
    return found != entries().end() ? std::optional{found->value} : std::nullopt;
  }
  /// Ignores a value that is not finite, and a new key when there is no room.
  void set(ParameterKey key, float value) {
    const std::size_t index = std::ranges::find(entries(), key, &Entry::key) - entries().begin();
    if (!std::isfinite(value) || index == max_parameters) return;
    entries_[index] = {key, value};
    if (index == count_) ++count_;
  }
  bool operator==(const ParameterValues& other) const {
    return std::ranges::equal(entries(), other.entries());
  }

 private:
  std::uint8_t count_ = 0;
  std::array<Entry, max_parameters> entries_{};
};

}  // namespace earshot

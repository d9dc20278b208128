#pragma once

// Arithmetic coding of yes-or-no decisions. Both classes have the same `code`, so one function
// describes a format for writing and for reading.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/bytes.hpp"

namespace earshot::song {

/// How likely a decision is to be yes. It learns fast, as a chunk has few decisions to learn from.
class BitModel {
 public:
  /// The last value of the range that stands for yes.
  [[nodiscard]] std::uint32_t split(std::uint32_t low, std::uint32_t high) const {
    return low + static_cast<std::uint32_t>(std::uint64_t{high - low} * chance_ >> 16);
  }
  void learn(bool yes) {
    constexpr int slowest = 24, floor = 128;
    divisor_ = static_cast<std::uint8_t>(std::min(divisor_ + 1, slowest));
    chance_ =
        static_cast<std::uint16_t>(chance_ + ((yes ? 0xffff - floor : floor) - chance_) / divisor_);
  }

 private:
  std::uint16_t chance_ = 0x8000;
  std::uint8_t divisor_ = 1;
};

class RangeEncoder {
 public:
  static constexpr bool reading = false;

  bool code(BitModel& odds, bool yes) {
    const std::uint32_t middle = odds.split(low_, high_);
    (yes ? high_ : low_) = yes ? middle : middle + 1;
    odds.learn(yes);
    for (; (low_ ^ high_) >> 24 == 0; low_ <<= 8, high_ = high_ << 8 | 0xff)
      bytes_.push_back(static_cast<std::uint8_t>(high_ >> 24));
    return yes;
  }

  /// One more byte is enough, as the decoder reads zeros past the end.
  [[nodiscard]] std::vector<std::uint8_t> finish() && {
    bytes_.push_back(static_cast<std::uint8_t>(high_ >> 24));
    return std::move(bytes_);
  }

 private:
  std::uint32_t low_ = 0, high_ = UINT32_MAX;
  std::vector<std::uint8_t> bytes_;
};

class RangeDecoder {
 public:
  static constexpr bool reading = true;

  explicit RangeDecoder(Bytes bytes) : bytes_{bytes}, value_{bytes.big(0, 4)} {}

  bool code(BitModel& odds, bool /*ignored*/) {
    const std::uint32_t middle = odds.split(low_, high_);
    const bool yes = value_ <= middle;
    (yes ? high_ : low_) = yes ? middle : middle + 1;
    odds.learn(yes);
    for (; (low_ ^ high_) >> 24 == 0; low_ <<= 8, high_ = high_ << 8 | 0xff)
      value_ = value_ << 8 | bytes_[4 + passed_++];
    return yes;
  }

  /// Whether an encoder would have finished here.
  [[nodiscard]] bool at_end() const {
    return passed_ + 1 == bytes_.size() && value_ >> 24 == high_ >> 24;
  }

 private:
  Bytes bytes_;
  std::uint32_t low_ = 0, high_ = UINT32_MAX, value_;
  std::size_t passed_ = 0;
};

}  // namespace earshot::song

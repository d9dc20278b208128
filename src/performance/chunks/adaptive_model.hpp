#pragma once

// Models of the numbers in a chunk. `code` returns what it wrote, or what it read.

#include <array>
#include <bit>
#include <cstdlib>
#include <optional>

#include "performance/chunks/range_coder.hpp"

namespace earshot::song {

/// Models numbers below 2^27, and learns their usual size.
class Magnitudes {
 public:
  template <class Coder>
  int code(Coder& coder, int value) {
    const auto biased = static_cast<unsigned>(value) + 1;
    const int wanted = static_cast<int>(std::bit_width(biased)) - 1;
    // Widths are a tree, so that a large number costs few decisions to learn.
    int width = 0;
    while (width < widest && coder.code(wider_by_four_[width / 4], wanted >= width + 4)) width += 4;
    const bool upper = coder.code(upper_[width / 4], (wanted & 2) != 0);
    width += upper ? 2 : 0;
    width += coder.code(odd_[width / 2], (wanted & 1) != 0) ? 1 : 0;
    int result = 1;
    for (int bit = width - 1; bit >= 0; --bit) {
      BitModel even;
      result = 2 * result + (coder.code(even, (biased >> bit & 1) != 0) ? 1 : 0);
    }
    return result - 1;
  }

  template <class Coder>
  int code_signed(Coder& coder, int value) {
    const int size = code(coder, std::abs(value));
    return size != 0 && coder.code(negative_, value < 0) ? -size : size;
  }

 private:
  static constexpr int widest = 24;

  std::array<BitModel, widest / 4 + 1> wider_by_four_, upper_;
  std::array<BitModel, widest / 2 + 2> odd_;
  BitModel negative_;
};

/// A series of numbers, such as one track's keys. Music repeats itself, so the model first predicts
/// that the series goes on as it did before, and then that a recent value is back.
class AdaptiveModel {
 public:
  /// Values within `slack` of each other count as one, with a small correction.
  explicit AdaptiveModel(int first, int slack = 0) : previous_{first}, slack_{slack} {}

  /// Starts another series of the same kind, and keeps the learnt probabilities.
  void restart() {
    series_.clear();
    recent_.clear();
    history_ = 0;
  }

  template <class Coder>
  int code(Coder& coder, int value) {
    const auto [guess, sureness] = best_guess();
    const bool right =
        sureness > 0 && coder.code(right_[sureness - 1][history_ & 1], is_near(value, guess));
    history_ = 2 * history_ + (right ? 1 : 0);
    std::optional<int> known = guess;
    if (!right)
      known = code_recent(coder, value, sureness > 0 ? std::optional{guess} : std::nullopt);

    if (!known) {
      value =
          std::clamp(previous_ + novel_.code_signed(coder, value - previous_), -farthest, farthest);
    } else {
      value = *known + (slack_ > 0 ? correction_.code_signed(coder, value - *known) : 0);
    }
    previous_ = known.value_or(value);
    series_.push_back(previous_);
    std::erase(recent_, previous_);
    recent_.insert(recent_.begin(), previous_);
    if (recent_.size() > most_recent) recent_.pop_back();
    return value;
  }

 private:
  static constexpr int farthest = 1 << 27;
  static constexpr std::size_t most_recent = 24, longest_match = 5, memory = 128;

  [[nodiscard]] bool is_near(int value, int known) const {
    return std::abs(value - known) <= slack_;
  }

  /// The value that followed the longest earlier match of the latest values, and the match's
  /// length.
  [[nodiscard]] std::pair<int, std::size_t> best_guess() const {
    std::pair<int, std::size_t> best{0, 0};
    const std::size_t size = series_.size();
    for (std::size_t back = 1; back < std::min(size, memory) && best.second < longest_match;
         ++back) {
      std::size_t length = 0;
      while (length < std::min(longest_match, size - back) &&
             series_[size - 1 - length] == series_[size - back - 1 - length])
        ++length;
      if (length > best.second) best = {series_[size - back], length};
    }
    return best;
  }

  template <class Coder>
  std::optional<int> code_recent(Coder& coder, int value, std::optional<int> ruled_out) {
    std::size_t left = recent_.size() - std::ranges::count(recent_, ruled_out);
    const auto fits = [&](int known) { return is_near(value, known); };
    if (left == 0 || !coder.code(is_recent_[std::min<std::size_t>(left / 3, 2)],
                                 std::ranges::any_of(recent_, fits)))
      return std::nullopt;
    for (const int known : recent_) {
      if (known == ruled_out) continue;
      if (--left == 0 || coder.code(is_next_[std::min<std::size_t>(left - 1, 5)], fits(known)))
        return known;
    }
    return std::nullopt;
  }

  int previous_, slack_;
  unsigned history_ = 0;
  std::vector<int> series_, recent_;
  std::array<std::array<BitModel, 2>, longest_match> right_;
  std::array<BitModel, 3> is_recent_;
  std::array<BitModel, 6> is_next_;
  Magnitudes novel_, correction_;
};

}  // namespace earshot::song

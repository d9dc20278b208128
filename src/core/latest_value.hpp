#pragma once

#include <array>
#include <atomic>

namespace earshot {

/// Passes a whole value from one thread to another without either waiting: a triple buffer.
template <class T>
class LatestValue {
 public:
  void store(const T& value) {
    values_[writing_] = value;
    writing_ = spare_.exchange(writing_ | is_new) & ~is_new;
  }
  [[nodiscard]] const T& load() noexcept {
    if ((spare_.load() & is_new) != 0) reading_ = spare_.exchange(reading_) & ~is_new;
    return values_[reading_];
  }

 private:
  static constexpr unsigned is_new = 4;
  std::array<T, 3> values_{};
  unsigned writing_ = 0, reading_ = 1;
  std::atomic<unsigned> spare_{2};
};

}  // namespace earshot

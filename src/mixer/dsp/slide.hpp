#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>

namespace earshot {

/// The game thread's order to move a value. The latest order wins.
class SlideOrder {
 public:
  explicit SlideOrder(float value = 0) : bits_{std::bit_cast<std::uint32_t>(value)} {}

  /// The value is to go in a straight line from the output frame `now`, for `frames`.
  void set(float target, std::int64_t now, std::int64_t frames) {
    constexpr std::int64_t longest = INT32_MAX / 2;  // Only the low bits of the end are kept.
    if (frames <= 0) {
      const std::uint64_t count = (step_.load(std::memory_order_relaxed) >> 32) + 1;
      step_.store(count << 32 | std::bit_cast<std::uint32_t>(target), std::memory_order_relaxed);
    }
    const std::uint64_t end = now + std::clamp<std::int64_t>(frames, 0, longest);
    bits_.store((frames > 0 ? end | 1 : end & ~std::uint64_t{1}) << 32 |
                    std::bit_cast<std::uint32_t>(target),
                std::memory_order_relaxed);
  }
  [[nodiscard]] float target() const { return target_of(bits_.load(std::memory_order_relaxed)); }

 private:
  friend class Slide;
  static float target_of(std::uint64_t bits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }

  std::atomic<std::uint64_t> bits_;  // The end, which is odd for a line, and the target.
  // The count and value of the steps, as a line may be ordered before its first point was read.
  std::atomic<std::uint64_t> step_{0};
};

/// The audio thread's side of a `SlideOrder`. It may be advanced by any number of blocks at once.
class Slide {
 public:
  explicit Slide(float value = 0) : value_{value} {}

  [[nodiscard]] float value() const { return value_; }
  [[nodiscard]] bool has_reached(const SlideOrder& order) const { return value_ == order.target(); }
  void begin_at(std::int64_t frame) { frame_ = static_cast<std::uint32_t>(frame); }

  /// Returns the value at the output frame `until`.
  float advance(const SlideOrder& order, std::int64_t until) {
    const std::uint64_t bits = order.bits_.load(std::memory_order_relaxed);
    const std::uint32_t before = frame_;
    begin_at(until);
    const float target = SlideOrder::target_of(bits);
    const auto end = static_cast<std::uint32_t>(bits >> 32);
    const std::uint64_t step = order.step_.load(std::memory_order_relaxed);
    if (const auto count = static_cast<std::uint32_t>(step >> 32); count != steps_) {
      steps_ = count;
      if (end % 2 == 1) value_ = SlideOrder::target_of(step);
    }
    if (value_ == target) return value_;
    if (static_cast<std::int32_t>(end - frame_) < -1) return value_ = target;
    if (end % 2 == 0 || static_cast<std::int32_t>(frame_ - before) <= 0) return value_;
    const float share = static_cast<float>(frame_ - before) / static_cast<float>(end - before);
    return value_ += (target - value_) * std::min(share, 1.0F);
  }

 private:
  float value_;
  std::uint32_t frame_ = 0, steps_ = 0;
};

}  // namespace earshot

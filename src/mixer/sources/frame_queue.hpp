#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "core/stored_channels.hpp"

namespace earshot {

/// Passes frames of mid and side from one thread to another, with no locks and no allocation.
class FrameQueue {
 public:
  using Frame = std::array<float, downmix_channel_count>;

  explicit FrameQueue(std::size_t capacity) : frames_(capacity) {}

  /// How many frames have ever been pushed. Any thread.
  [[nodiscard]] std::uint64_t pushed() const { return pushed_.load(); }
  /// Any thread.
  [[nodiscard]] std::size_t size() const {
    const std::uint64_t popped = popped_.load();
    return std::min<std::uint64_t>(pushed() - popped, frames_.size());
  }
  [[nodiscard]] std::size_t room() const { return frames_.size() - size(); }

  /// Adds `frame_at(i)` for as many of `count` frames as fit, and returns how many did.
  template <class FrameAt>
  std::size_t push(std::size_t count, const FrameAt& frame_at) noexcept {
    count = std::min(count, room());
    const std::uint64_t first = pushed();
    for (std::size_t i = 0; i < count; ++i) frames_[(first + i) % frames_.size()] = frame_at(i);
    pushed_.store(first + count);
    return count;
  }
  /// Calls `take(frame)` for up to `count` frames, and returns for how many.
  template <class Take>
  std::size_t pop(std::size_t count, const Take& take) noexcept {
    count = std::min(count, size());
    const std::uint64_t first = popped_.load();
    for (std::size_t i = 0; i < count; ++i) take(frames_[(first + i) % frames_.size()]);
    popped_.store(first + count);
    return count;
  }

 private:
  std::vector<Frame> frames_;
  std::atomic<std::uint64_t> pushed_{0}, popped_{0};
};

}  // namespace earshot

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace earshot {

/// Mid and side hold a file's stereo downmix: left is mid + side, and right is mid - side. Surround
/// music keeps its other speakers as well.
enum class StoredChannel : std::uint8_t {
  mid,
  side,
  centre,
  subwoofer,
  back_left,
  back_right,
  side_left,
  side_right
};
inline constexpr std::size_t stored_channel_count = 8;
inline constexpr std::size_t downmix_channel_count = 2;

/// The same frames of each `StoredChannel`: of mid and side alone, or of all.
class ChannelSpans {
 public:
  /// Adds the next channel, which must be as long as the others.
  void push_back(std::span<float> samples) { spans_[size_++] = samples; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::int64_t frames() const { return std::ssize(spans_[0]); }
  [[nodiscard]] auto begin() const { return spans_.begin(); }
  [[nodiscard]] auto end() const { return spans_.begin() + size_; }
  /// Empty for a channel that was not added.
  [[nodiscard]] std::span<float> operator[](StoredChannel channel) const {
    return spans_[static_cast<std::size_t>(channel)];
  }

  [[nodiscard]] ChannelSpans part(std::int64_t first, std::int64_t count) const {
    ChannelSpans part;
    for (const std::span<float> samples : *this) part.push_back(samples.subspan(first, count));
    return part;
  }
  void silence() const {
    for (const std::span<float> samples : *this) std::ranges::fill(samples, 0.0F);
  }

 private:
  std::array<std::span<float>, stored_channel_count> spans_{};
  std::size_t size_ = 0;
};

}  // namespace earshot

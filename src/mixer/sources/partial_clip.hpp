#pragma once

#include <atomic>

#include "mixer/sources/clip.hpp"

namespace earshot {

/// A clip that voices play while a worker is still storing its blocks. They start from the head, a
/// short clip of the same audio.
class PartialClip {
 public:
  PartialClip(std::shared_ptr<const Clip> head, std::int64_t frames, LoopPoints loop);

  /// As `Clip::source`. The source is streamed.
  [[nodiscard]] static std::shared_ptr<Source> source(const std::shared_ptr<PartialClip>& clip,
                                                      bool loop);
  /// Whether a voice can play the stored samples from `begin` to `end`, once. Any thread.
  [[nodiscard]] bool holds(std::int64_t begin, std::int64_t end) const noexcept;
  /// Null until every block has been stored. Any thread.
  [[nodiscard]] std::shared_ptr<Clip> whole() const { return is_whole_ ? clip_ : nullptr; }
  [[nodiscard]] const StoredFormat& format() const { return clip_->format(); }

  /// Stores the next missing block that a voice from `first_sample` would need, and returns whether
  /// any is left. `oversampler` reads from `reader`. One thread at a time.
  bool store_next(std::int64_t first_sample, Oversampler& oversampler, const FrameReader& reader);

 private:
  class Playback;

  std::shared_ptr<const Clip> head_;
  std::shared_ptr<Clip> clip_;
  LoopPoints loop_;
  std::vector<std::atomic<bool>> is_stored_;  // For each block.
  std::size_t missing_;
  std::atomic<bool> is_whole_{false};
};

}  // namespace earshot

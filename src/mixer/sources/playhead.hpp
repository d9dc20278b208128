#pragma once

#include "mixer/sources/job_queue.hpp"
#include "mixer/sources/source.hpp"

namespace earshot {

/// A position in a source, and the resampling of what lies around it.
class Playhead {
 public:
  Playhead(const Source& source, double frame);

  [[nodiscard]] std::int64_t sample() const { return position_.sample; }
  /// Whether the end is at least `tail` stored samples behind.
  [[nodiscard]] bool at_end(std::int64_t tail) const {
    return sample() - tail >= source_->length();
  }

  /// Advances without mixing, and releases the current window.
  void skip(double samples) noexcept;
  void advance(std::uint64_t distance) noexcept {
    position_.move(static_cast<std::int64_t>(distance));
  }

  /// A job that covers `frames`, with a step in stored samples that glides between two values.
  [[nodiscard]] static MixJob pace(int frames, double from, double to) noexcept {
    const double change = from == to ? 0 : (to - from) / frames;
    return {.step = to_fixed(from + change / 2),
            .step_change = static_cast<std::int64_t>(to_fixed(change)),
            .frames = frames};
  }

  /// A bit for each `StoredChannel` that sounds within `distance`.
  [[nodiscard]] unsigned channels_within(std::uint64_t distance) const noexcept;
  /// Queues the jobs that store one channel in `out`, at the pace of `job`. They begin `behind`
  /// stored samples before the position, which does not move. A read that is behind has the
  /// margins.
  void read(JobQueue& queue, StoredChannel channel, MixJob job, double behind, float* out) noexcept;

  /// Whether the present window holds the next `distance`.
  [[nodiscard]] bool holds(std::uint64_t distance) const noexcept {
    return sample() + static_cast<std::int64_t>(distance >> fraction_bits) + 1 < window_.end;
  }
  /// Points a job at the mid channel of the present window, and returns the scale of its samples.
  [[nodiscard]] float aim(MixJob& job) const noexcept {
    job.samples = window_.mid + (sample() - window_.begin);
    job.position = position_.fraction;
    return window_.scale;
  }

 private:
  struct Position {
    std::int64_t sample = 0;
    std::uint32_t fraction = 0;

    void move(std::int64_t distance) noexcept {
      distance += fraction;
      sample += distance >> fraction_bits;
      fraction = static_cast<std::uint32_t>(distance);
    }
  };

  const Source* source_ = nullptr;
  Position position_;
  Window window_;
  // A loop's window may begin with samples that the timeline does not have there.
  std::int64_t window_from_ = 0;
};

}  // namespace earshot

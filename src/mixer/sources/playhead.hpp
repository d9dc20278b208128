#pragma once

#include "mixer/sources/job_queue.hpp"
#include "mixer/sources/source.hpp"

namespace earshot {

/// A position in a source, and the resampling of what lies around it.
class Playhead {
 public:
  Playhead(const Source& source, double frame);

  [[nodiscard]] std::int64_t sample() const { return position_.sample; }
  [[nodiscard]] double position() const {
    return static_cast<double>(sample()) + position_.fraction * 0x1p-32;
  }
  /// Whether the end is at least `tail` stored samples behind.
  [[nodiscard]] bool at_end(std::int64_t tail) const {
    return sample() - tail >= source_->length();
  }

  /// Advances without mixing, and releases the current window.
  void skip(double samples) noexcept;
  void advance(std::uint64_t distance) noexcept {
    position_.move(static_cast<std::int64_t>(distance));
  }

  /// A bit for each `StoredChannel` that sounds within `distance`.
  [[nodiscard]] unsigned channels_within(std::uint64_t distance) const noexcept;
  /// Queues the jobs that store `frames` of one channel in `out`. They begin `behind` stored
  /// samples before the position, which does not move. A read that is behind has the source's
  /// margins.
  void read(JobQueue& queue, StoredChannel channel, Steps steps, double behind, float* out,
            int frames) noexcept {
    Position at = position_;
    at.move(-static_cast<std::int64_t>(to_fixed(behind)));
    const MixJob job{.steps = steps, .gain = {1, 0}, .out = {out, nullptr}, .frames = frames};
    if (channel == StoredChannel::mid && at.sample >= window_from_ && holds(steps.distance(frames)))
      return queue_part(queue, window_.mid, at, job);
    read_windows(queue, channel, at, job, behind > 0);
  }

  /// Queues a job on the mid channel, in one part for each window, and advances past it. The job's
  /// samples and position are set here.
  void play(JobQueue& queue, const MixJob& job) noexcept {
    const std::uint64_t distance = job.steps.distance(job.frames);
    if (sample() >= window_from_ && holds(distance)) {
      queue_part(queue, window_.mid, position_, job);
    } else {
      read_windows(queue, StoredChannel::mid, position_, job, false);
    }
    advance(distance);
  }
  /// The greatest magnitude in the window at the position, of a source that is not streamed.
  [[nodiscard]] float peak() noexcept {
    if (sample() >= window_.end && !at_end(0)) open_window(sample(), source_->length());
    return window_.scale * INT16_MAX;
  }

  /// Whether the present window holds the next `distance`.
  [[nodiscard]] bool holds(std::uint64_t distance) const noexcept {
    return sample() + static_cast<std::int64_t>(distance >> fraction_bits) + 1 < window_.end;
  }
  /// Points a job at the mid channel of the present window, and returns the scale of its samples.
  [[nodiscard]] float aim(MixJob& job) const noexcept {
    job.samples = window_.mid + (sample() - window_.begin);
    job.position = position_.fraction;
    job.verbatim = verbatim_;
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

  void queue_part(JobQueue& queue, const std::int16_t* samples, Position at,
                  const MixJob& part) const noexcept {
    MixJob& job = queue.add();
    job.samples = samples + (at.sample - window_.begin);
    job.position = at.fraction;
    job.steps = part.steps;
    job.gain = part.gain * window_.scale;
    job.gain_step = part.gain_step * window_.scale;
    job.out = part.out;
    job.frames = part.frames;
    job.verbatim = verbatim_;
  }
  void open_window(std::int64_t sample, std::int64_t last) noexcept;
  void read_windows(JobQueue& queue, StoredChannel channel, Position at, MixJob job,
                    bool has_margins) noexcept;

  const Source* source_ = nullptr;
  Position position_;
  Window window_;
  // A loop's window may begin with samples that the timeline does not have there.
  std::int64_t window_from_ = 0;
  bool verbatim_;
};

}  // namespace earshot

#pragma once

#include "mixer/dsp/extrapolator.hpp"
#include "mixer/sources/frame_queue.hpp"
#include "mixer/sources/on_demand_source.hpp"

namespace earshot {

/// Audio that arrives while it plays, for one voice. The voice never waits: as it advances, frames
/// move from the queue onto its timeline, with silence wherever the queue was empty.
class LiveSource final : public OnDemandSource {
 public:
  /// The queue holds `capacity` frames. The sound starts, and starts again after an underrun, once
  /// `prebuffer` frames are queued.
  LiveSource(int rate, int output_rate, std::size_t capacity, std::size_t prebuffer);

  /// Fades in the first `frames` that are pushed, however long they take to come. Call it before
  /// the source plays.
  void fade_in_over(double frames) { opening_frames_ = frames; }

  /// One thread pushes finite frames here.
  [[nodiscard]] FrameQueue& queue() { return queue_; }

  // For any thread.
  /// The source ends when the queue is next empty.
  void finish() noexcept { finished_ = true; }
  [[nodiscard]] bool is_finished() const { return finished_; }
  /// The pushed frames that the voice has passed.
  [[nodiscard]] std::uint64_t frames_heard() const { return heard_; }
  [[nodiscard]] std::uint64_t underruns() const { return underruns_; }

 private:
  using Frame = FrameQueue::Frame;
  struct Entry {
    Frame frame{};
    bool was_pushed = false;
  };

  [[nodiscard]] Entry& entry(std::int64_t frame) {
    return timeline_[static_cast<std::size_t>(frame) & (timeline_.size() - 1)];
  }
  /// Lays out the timeline as far as the filter reads for a voice at `frame`.
  void advance_to(std::int64_t frame) noexcept override;
  void write_queued(std::int64_t count) noexcept;
  void write_gap(std::int64_t count) noexcept;
  void write(Entry next) noexcept;
  void begin_gap() noexcept;
  /// The gain at one frame of a fade-in.
  [[nodiscard]] float rise(std::int64_t frame) const noexcept;
  void read(std::int64_t first, const ChannelSpans& into) noexcept;

  FrameQueue queue_;
  std::size_t prebuffer_;
  std::atomic<bool> finished_{false};
  std::atomic<std::uint64_t> heard_{0}, underruns_{0};

  // These are in frames.
  std::int64_t reach_, fade_, history_;
  std::int64_t written_;  // The end of the timeline.
  std::int64_t faded_in_, faded_out_;
  double opening_frames_ = 0, opened_ = 0;
  bool in_gap_ = true;
  std::uint64_t passed_ = 0;  // The next value of `heard_`.

  std::vector<Entry> timeline_;  // A ring of the latest frames. Its size is a power of two.
  // Each channel's frames before a gap, and then its extrapolation into the gap.
  std::array<std::vector<float>, downmix_channel_count> endings_;
  Extrapolator extrapolator_;
};

}  // namespace earshot

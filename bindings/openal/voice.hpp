#pragma once

#include "buffer_queue.hpp"
#include "placement.hpp"

namespace earshot::openal {

/// The client's sound for a source that is playing. One buffer plays as a clip, and a queue or a
/// long buffer as a pushed stream.
class Voice {
 public:
  struct Start {
    double position = 0;  ///< A frame of the queue.
    bool is_static = false, loops = false;
    Placement placement{};
    Time delay{0};
  };

  void start(Client& client, const BufferQueue& queue, const Start& start);
  void stop(Client& client);
  /// Lets the sound play its last few milliseconds, by which it may be behind its source.
  void let_end(Client& client);
  void steer(Client& client, const Placement& next);
  /// Keeps a stream ahead of its source, which has advanced by `passed` frames. Returns false if
  /// the stream has fallen behind.
  [[nodiscard]] bool feed(const BufferQueue& queue, bool loops, double passed) {
    return !stream_ || feed_stream(*stream_, queue, loops, passed);
  }

  /// Whether the sound has yet to take any of what follows the end of its queue, which is
  /// `frames_left` beyond its source.
  [[nodiscard]] bool can_change_course(double frames_left) const {
    return stream_ && stream_->pushed.is_open() && stream_->lead < frames_left + 0.5;
  }
  [[nodiscard]] bool is_stream() const { return stream_ != nullptr; }
  /// How many frames of its buffers have been mixed since it started, unless it has ended.
  [[nodiscard]] std::optional<double> frames_played(const Client& client, double rate) const;
  /// How many seconds into its buffer a clip's next block begins, counting each repeat.
  [[nodiscard]] std::optional<Seconds> clip_position(const Client& client) const;

 private:
  struct Stream {
    PushedStream pushed;
    int rate = 0;
    bool is_static = false;
    std::int64_t next = 0;  // The frame of the queue to push next.
    double lead = 0;        // How many frames have been pushed beyond the source's position.
  };

  bool feed_stream(Stream& stream, const BufferQueue& queue, bool loops, double passed) const;

  ClientSoundId sound_;
  Time offset_{0};
  Placement placement_;
  std::unique_ptr<Stream> stream_;
};

}  // namespace earshot::openal

#pragma once

#include "voice.hpp"

namespace earshot::openal {

/// What a source needs from its context and its device.
struct Stage {
  Client* client = nullptr;
  Scene scene{};
  Speakers speakers = Speakers::stereo;
  double seconds_a_frame = 0;  ///< Of the output.
  std::int64_t now = 0;        ///< How many frames the device has rendered.
};

/// An OpenAL source. It keeps its own state and position as the specification describes them, and
/// has a voice that follows those while it plays. A call that can fail returns OpenAL's error.
class Source {
 public:
  explicit Source(ALuint /*id*/) {}

  [[nodiscard]] ALenum state() const { return state_; }
  [[nodiscard]] ALenum type() const { return type_; }
  [[nodiscard]] bool loops() const { return loops_; }
  [[nodiscard]] const BufferQueue& queue() const { return queue_; }
  [[nodiscard]] std::size_t processed() const;
  /// `unit` is `AL_SEC_OFFSET`, `AL_SAMPLE_OFFSET` or `AL_BYTE_OFFSET`.
  [[nodiscard]] double offset(ALenum unit) const;

  /// Does the slow part of a first `play`.
  void prepare(const Stage& stage) const {
    if (type_ == AL_STATIC) (void)queue_.model()->clip(*stage.client);
  }
  void play(const Stage& stage, Time delay);
  void pause(const Stage& stage);
  void stop(const Stage& stage);
  void rewind(const Stage& stage);
  void set_looping(const Stage& stage, bool loops);
  [[nodiscard]] ALenum set_offset(const Stage& stage, ALenum unit, double amount);
  /// Null is no buffer.
  [[nodiscard]] ALenum attach(Buffer* buffer);
  [[nodiscard]] ALenum enqueue(const Stage& stage, std::span<Buffer* const> buffers);
  [[nodiscard]] ALenum unqueue(std::span<ALuint> names);

  /// Brings a playing source up to the stage's time.
  void advance(const Stage& stage);
  /// Works out the sound from the properties. From now on the source advances at its pitch.
  [[nodiscard]] Placement placement(const Stage& stage);
  void steer(const Stage& stage, const Placement& next);
  /// Gives a playing source a new voice at its position.
  void restart(const Stage& stage, Time delay = Time{0});
  void drop_voice(const Stage& stage) { voice_.stop(*stage.client); }

  Emitter emitter;
  bool has_changed = false;  ///< Since `placement`.
  bool is_listed = false;    ///< Among its context's playing sources.
  /// These can be set and read, but the sound does not depend on them.
  bool has_direct_channels = false, send_dulls = true;

 private:
  struct Offset {
    ALenum unit;
    double amount;
  };

  [[nodiscard]] bool has_position() const { return state_ == AL_PLAYING || state_ == AL_PAUSED; }
  /// The frame of the queue, if the offset is within it.
  [[nodiscard]] std::optional<double> frame_at(Offset offset) const;
  void halt(const Stage& stage, ALenum state);
  void start_voice(const Stage& stage, const Placement& placement, Time delay);
  [[nodiscard]] bool can_change_course() const {
    return voice_.can_change_course(static_cast<double>(queue_.end()) - position_);
  }
  /// The frames to add to `passed`, so that the source stays near its voice.
  [[nodiscard]] double correction(const Stage& stage, double passed);

  ALenum state_ = AL_INITIAL, type_ = AL_UNDETERMINED;
  bool loops_ = false, is_mono_ = true;
  double position_ = 0;  // A frame of the queue.
  double rate_ = 0;      // Of the buffers.
  double step_ = 0;      // The frames of the queue in one frame of output.
  std::int64_t advanced_to_ = 0;
  double played_ = 0;  // The frames of the queue that have passed since the voice started.
  std::optional<double> steady_step_;  // Empty once the voice's pitch has changed.
  std::int64_t compared_at_ = 0;
  std::int64_t stream_started_at_ = -1;
  bool awaits_voice_ = false;
  std::optional<Offset> first_offset_;  // For the next play.
  Voice voice_;
  BufferQueue queue_;
};

}  // namespace earshot::openal

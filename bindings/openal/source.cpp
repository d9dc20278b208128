#include "source.hpp"

#include <cmath>

namespace earshot::openal {
namespace {

constexpr double seconds_between_comparisons = 0.5;
// A voice is this near its source unless changes of pitch have added up.
constexpr double most_seconds_apart = 0.05;

}  // namespace

std::size_t Source::processed() const {
  if (loops_ || type_ != AL_STREAMING || state_ == AL_INITIAL) return 0;
  return has_position() ? queue_.count_before(static_cast<std::int64_t>(position_)) : queue_.size();
}

double Source::offset(ALenum unit) const {
  if (!has_position()) return 0;
  const double frames = position_ - static_cast<double>(queue_.begin());
  if (unit == AL_SEC_OFFSET) return frames / rate_;
  if (unit == AL_SAMPLE_OFFSET) return frames;
  return std::floor(frames) * static_cast<double>(queue_.model()->format().frame_bytes());
}

std::optional<double> Source::frame_at(Offset offset) const {
  const Buffer* const model = queue_.model();
  if (model == nullptr) return std::nullopt;
  const auto frame_bytes = static_cast<double>(model->format().frame_bytes());
  const double frames = offset.unit == AL_SEC_OFFSET      ? offset.amount * model->rate()
                        : offset.unit == AL_SAMPLE_OFFSET ? offset.amount
                                                          : std::floor(offset.amount / frame_bytes);
  const double frame = static_cast<double>(queue_.begin()) + frames;
  return frame < static_cast<double>(queue_.end()) ? std::optional{frame} : std::nullopt;
}

void Source::play(const Stage& stage, Time delay) {
  if (queue_.frames() == 0) return halt(stage, AL_STOPPED);
  if (state_ != AL_PAUSED) {
    const std::optional<Offset> first = std::exchange(first_offset_, std::nullopt);
    position_ = (first ? frame_at(*first) : std::nullopt).value_or(queue_.begin());
  }
  state_ = AL_PLAYING;
  restart(stage, delay);
}

void Source::restart(const Stage& stage, Time delay) {
  if (state_ != AL_PLAYING) return;
  rate_ = queue_.model()->rate();
  is_mono_ = queue_.model()->format().channels == 1;
  advanced_to_ = stage.now;
  // A stream's memory is freed only once the mixer has run. So a source that starts over and over
  // gets just one more stream before then, at the next `steer`.
  awaits_voice_ = stream_started_at_ == stage.now;
  if (!awaits_voice_) return start_voice(stage, placement(stage), delay);
  voice_.stop(*stage.client);
  has_changed = true;
}

void Source::start_voice(const Stage& stage, const Placement& placement, Time delay) {
  voice_.start(*stage.client, queue_, {position_, type_ == AL_STATIC, loops_, placement, delay});
  if (voice_.is_stream()) stream_started_at_ = stage.now;
  played_ = 0;
  steady_step_ = step_;
  compared_at_ = stage.now;
}

void Source::steer(const Stage& stage, const Placement& next) {
  if (std::exchange(awaits_voice_, false)) return start_voice(stage, next, Time{0});
  voice_.steer(*stage.client, next);
  if (step_ != steady_step_) steady_step_.reset();
}

// A paused voice would run on while it fades, and so be ahead of its source.
void Source::pause(const Stage& stage) {
  if (state_ != AL_PLAYING) return;
  state_ = AL_PAUSED;
  voice_.stop(*stage.client);
}

void Source::stop(const Stage& stage) {
  halt(stage, state_ == AL_INITIAL ? AL_INITIAL : AL_STOPPED);
}

void Source::rewind(const Stage& stage) { halt(stage, AL_INITIAL); }

void Source::halt(const Stage& stage, ALenum state) {
  if (std::exchange(state_, state) == AL_PLAYING) voice_.stop(*stage.client);
  first_offset_.reset();
}

void Source::set_looping(const Stage& stage, bool loops) {
  if (std::exchange(loops_, loops) == loops || state_ != AL_PLAYING) return;
  if (can_change_course() && voice_.feed(queue_, loops_, 0)) return;
  // The new voice takes over at the old one's very sample, so that their crossfade is not heard.
  const double own = position_;
  const auto length = static_cast<double>(queue_.frames());
  if (const auto heard = voice_.clip_position(*stage.client))
    position_ = static_cast<double>(queue_.begin()) + std::fmod(heard->count() * rate_, length);
  // A voice that has just come round to the start must not play the whole buffer once more.
  if (!loops && own - position_ > length / 2) position_ = own;
  restart(stage);
  position_ = own;
}

ALenum Source::set_offset(const Stage& stage, ALenum unit, double amount) {
  if (!has_position()) {
    first_offset_ = {unit, amount};
    return AL_NO_ERROR;
  }
  const std::optional<double> frame = frame_at({unit, amount});
  if (!frame) return AL_INVALID_VALUE;
  position_ = *frame;
  restart(stage);
  return AL_NO_ERROR;
}

ALenum Source::attach(Buffer* buffer) {
  if (has_position()) return AL_INVALID_OPERATION;
  queue_.clear();
  if (buffer != nullptr) queue_.push(buffer);
  type_ = buffer != nullptr ? AL_STATIC : AL_UNDETERMINED;
  return AL_NO_ERROR;
}

ALenum Source::enqueue(const Stage& stage, std::span<Buffer* const> buffers) {
  const Buffer* model = queue_.model();
  for (const Buffer* buffer : buffers) {
    if (buffer == nullptr) continue;
    if (model == nullptr) model = buffer;
    if (buffer->rate() != model->rate() || buffer->format() != model->format())
      return AL_INVALID_OPERATION;
  }
  const bool goes_on = can_change_course();
  for (Buffer* buffer : buffers) {
    queue_.push(buffer);
    if (buffer != nullptr) buffer->was_queued = true;
  }
  type_ = AL_STREAMING;
  if (state_ == AL_PLAYING && !(goes_on && voice_.feed(queue_, loops_, 0))) restart(stage);
  return AL_NO_ERROR;
}

ALenum Source::unqueue(std::span<ALuint> names) {
  if (names.size() > processed()) return AL_INVALID_VALUE;
  for (ALuint& name : names) name = queue_.pop();
  return AL_NO_ERROR;
}

// The voice takes a new pitch at the start of a block, and glides to it. The source takes it at
// once, so the two drift apart. Moving the source is not heard.
double Source::correction(const Stage& stage, double passed) {
  const double waited = static_cast<double>(stage.now - compared_at_) * stage.seconds_a_frame;
  if (steady_step_ || waited < seconds_between_comparisons) return 0;
  const double source = played_ + passed;
  const double ahead = voice_.frames_played(*stage.client, rate_).value_or(source) - source;
  const double most = most_seconds_apart * std::max(rate_, step_ / stage.seconds_a_frame);
  const double excess = ahead - std::clamp(ahead, -most, most);
  // A source never goes back, so it may take several calls to wait for its voice.
  if (excess >= -passed) compared_at_ = stage.now;
  return std::max(excess, -passed);
}

void Source::advance(const Stage& stage) {
  const auto frames = static_cast<double>(stage.now - std::exchange(advanced_to_, stage.now));
  if (awaits_voice_) return;
  const double passed = step_ * frames + correction(stage, step_ * frames);
  played_ += passed;
  position_ += passed;
  // Rounding must not leave a source that has played its last frame a hair short of its end.
  if (const double over = position_ - static_cast<double>(queue_.end()); over > -1e-6) {
    if (!loops_) {
      state_ = AL_STOPPED;
      return voice_.let_end(*stage.client);
    }
    position_ = static_cast<double>(queue_.begin()) +
                std::fmod(std::max(over, 0.0), static_cast<double>(queue_.frames()));
  }
  if (!voice_.feed(queue_, loops_, passed)) restart(stage);
}

Placement Source::placement(const Stage& stage) {
  has_changed = false;
  const Placement next = (is_mono_ ? place : place_channels)(emitter, stage.scene, stage.speakers);
  step_ = next.pitch * rate_ * stage.seconds_a_frame;
  return next;
}

}  // namespace earshot::openal

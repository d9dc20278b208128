#include "mixer/sources/live_source.hpp"

#include <bit>
#include <cmath>
#include <numbers>

namespace earshot {
namespace {

constexpr double fade_seconds = 0.004;
// A block needs a frame more or less than the last one, which must not count as an underrun.
constexpr std::int64_t slack_frames = 3;

}  // namespace

LiveSource::LiveSource(int rate, int output_rate, std::size_t capacity, std::size_t prebuffer)
    : OnDemandSource{rate, output_rate, {[this](std::int64_t first, const ChannelSpans& into) {
                       read(first, into);
                     }}},
      queue_{capacity},
      prebuffer_{std::clamp<std::size_t>(prebuffer, 1, capacity)},
      reach_{Oversampler::reach(format())},
      fade_{std::max(std::llround(fade_seconds * rate), 1LL)},
      history_{std::max<std::int64_t>(2 * fade_, 64)},
      written_{reach_},
      faded_in_{fade_},
      faded_out_{fade_},
      timeline_(std::bit_ceil<std::size_t>(longest_request() + 2 * reach_ + history_)),
      extrapolator_(history_) {
  for (std::vector<float>& ending : endings_) ending.resize(history_ + fade_);
}

void LiveSource::advance_to(std::int64_t frame) noexcept {
  const std::int64_t end = frame + reach_;
  while (written_ < end) {
    if (in_gap_) {
      write_gap(end - written_);
    } else {
      write_queued(end - written_);
    }
  }
  heard_ = passed_;
}

void LiveSource::write_queued(std::int64_t count) noexcept {
  const bool was_finished = finished_;  // Frames that were pushed before this are in the queue.
  const std::size_t taken = queue_.pop(count, [this](Frame frame) {
    float gain = faded_in_ < fade_ ? rise(faded_in_++) : 1;
    if (opened_ < opening_frames_) gain *= static_cast<float>(opened_++ / opening_frames_);
    for (float& sample : frame) sample *= gain;
    write({frame, /*was_pushed=*/true});
  });
  if (std::cmp_equal(taken, count)) return;
  in_gap_ = true;
  if (!was_finished) begin_gap();
}

void LiveSource::begin_gap() noexcept {
  ++underruns_;
  for (std::size_t channel = 0; channel < endings_.size(); ++channel) {
    for (std::int64_t i = 0; i < history_; ++i)
      endings_[channel][i] = entry(written_ - history_ + i).frame[channel];
    extrapolator_.extend(endings_[channel]);
  }
  faded_in_ = faded_out_ = 0;
}

void LiveSource::write_gap(std::int64_t count) noexcept {
  if (faded_out_ < fade_) {
    const std::int64_t at = history_ + faded_out_;
    const float gain = 1 - rise(faded_out_++);
    return write({{endings_[0][at] * gain, endings_[1][at] * gain}});
  }
  if (length() == endless) {
    const bool was_finished = finished_;
    if (queue_.size() >= (was_finished ? 1 : prebuffer_)) {
      for (std::int64_t i = 0; i < slack_frames; ++i) write({});
      in_gap_ = false;
      return;
    }
    if (was_finished) end_at(written_ + format().margin());
  }
  // Silence that has filled the whole ring needs no more writing.
  const std::int64_t stored = std::min(count, std::ssize(timeline_));
  for (std::int64_t i = 0; i < stored; ++i) write({});
  written_ += count - stored;
}

void LiveSource::write(Entry next) noexcept {
  passed_ += entry(written_ - reach_).was_pushed ? 1 : 0;
  entry(written_++) = next;
}

float LiveSource::rise(std::int64_t frame) const noexcept {
  const double share = (static_cast<double>(frame) + 0.5) / static_cast<double>(fade_);
  return static_cast<float>(0.5 - 0.5 * std::cos(std::numbers::pi * share));
}

void LiveSource::read(std::int64_t first, const ChannelSpans& into) noexcept {
  const std::span<float> mid = into[StoredChannel::mid];
  const std::span<float> side = into[StoredChannel::side];
  for (std::int64_t i = 0; i < into.frames(); ++i) {
    const Frame& frame = entry(first + i).frame;
    mid[i] = frame[0];
    side[i] = frame[1];
  }
}

}  // namespace earshot

#include "mixer/sources/playhead.hpp"

#include <algorithm>

namespace earshot {

Playhead::Playhead(const Source& source, double frame) : source_{&source} {
  skip(frame * source.format().oversampling);
}

void Playhead::skip(double samples) noexcept {
  samples = std::min(samples, 0x1p52);  // Only a server that lies about the time asks for more.
  const auto whole = static_cast<std::int64_t>(samples);
  position_.sample = std::min(sample() + whole, std::int64_t{1} << 60);
  advance(to_fixed(samples - static_cast<double>(whole)));
  window_ = {};
  window_from_ = 0;
}

unsigned Playhead::channels_within(std::uint64_t distance) const noexcept {
  const std::int64_t end = std::min(
      sample() + static_cast<std::int64_t>(distance >> fraction_bits) + 1, source_->length());
  unsigned found = 1;
  for (std::int64_t at = sample(); at < end;) {
    const Window window = at < window_.end ? window_ : source_->window(at);
    for (unsigned channel = 1; channel < stored_channel_count; ++channel)
      found |= window.block->channels[channel].empty() ? 0 : 1U << channel;
    at = window.end;
  }
  return found;
}

void Playhead::read(JobQueue& queue, StoredChannel channel, MixJob job, double behind,
                    float* out) noexcept {
  Position at = position_;
  at.move(-static_cast<std::int64_t>(to_fixed(behind)));
  const StoredFormat& format = source_->format();
  const int margin = behind > 0 ? format.margin() * format.oversampling : 0;
  const std::int64_t length = source_->length();
  const std::int64_t last =
      length + (length == Source::endless || source_->streamed() ? 0 : margin);
  job.verbatim = format.verbatim;
  for (int left = job.frames; left > 0; left -= job.frames, out += job.frames) {
    job.frames = left;
    if (at.sample >= last) {
      std::fill_n(out, left, 0.0F);
      return;
    }
    const bool has_begun = at.sample >= -margin;
    if (has_begun && (at.sample >= window_.end || at.sample < window_from_)) {
      window_ = source_->window(at.sample);
      window_.end = std::min(window_.end, last);
      window_from_ = at.sample;
    }
    const std::int64_t end = has_begun ? window_.end : -margin;
    const std::uint64_t room =
        (static_cast<std::uint64_t>(end - at.sample) << fraction_bits) - at.fraction;
    if (const std::uint64_t step = job.longest_step(); (left - 1) * step >= room)
      job.frames = static_cast<int>((room + step - 1) / step);

    const std::int16_t* const samples = !has_begun                      ? nullptr
                                        : channel == StoredChannel::mid ? window_.mid
                                                                        : window_.channel(channel);
    if (samples != nullptr) {
      MixJob& part = queue.add() = job;
      part.samples = samples + (at.sample - window_.begin);
      part.position = at.fraction;
      part.gain.left = window_.scale;
      part.out.left = out;
    } else {
      std::fill_n(out, job.frames, 0.0F);
    }
    at.move(static_cast<std::int64_t>(job.distance(job.frames)));
    job.step += job.frames * job.step_change;
  }
}

}  // namespace earshot

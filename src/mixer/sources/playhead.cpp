#include "mixer/sources/playhead.hpp"

#include <algorithm>

namespace earshot {

Playhead::Playhead(const Source& source, double frame)
    : source_{&source}, verbatim_{source.format().verbatim} {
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

void Playhead::open_window(std::int64_t sample, std::int64_t last) noexcept {
  window_ = source_->window(sample);
  window_.end = std::min(window_.end, last);
  window_from_ = sample;
}

void Playhead::read_windows(JobQueue& queue, StoredChannel channel, Position at, MixJob job,
                            bool has_margins) noexcept {
  const StoredFormat& format = source_->format();
  const int margin = has_margins ? format.margin() * format.oversampling : 0;
  const std::int64_t length = source_->length();
  const std::int64_t last =
      length + (length == Source::endless || source_->streamed() ? 0 : margin);
  const auto silence = [&job](int frames) {
    if (job.out.right == nullptr) std::fill_n(job.out.left, frames, 0.0F);
  };
  int left = job.frames;
  while (left > 0 && at.sample < last) {
    const bool has_begun = at.sample >= -margin;
    if (has_begun && (at.sample >= window_.end || at.sample < window_from_))
      open_window(at.sample, last);
    const std::int64_t end = has_begun ? window_.end : -margin;
    const std::uint64_t room =
        (static_cast<std::uint64_t>(end - at.sample) << fraction_bits) - at.fraction;
    const std::uint64_t step = job.steps.longest(left);
    job.frames = (left - 1) * step >= room ? static_cast<int>((room + step - 1) / step) : left;

    if (const std::int16_t* const samples = has_begun ? window_.channel(channel) : nullptr) {
      queue_part(queue, samples, at, job);
    } else {
      silence(job.frames);
    }
    at.move(static_cast<std::int64_t>(job.steps.distance(job.frames)));
    job.steps.first += job.frames * job.steps.change;
    job.gain = job.gain + job.gain_step * static_cast<float>(job.frames);
    job.out = job.out.from(job.frames);
    left -= job.frames;
  }
  silence(left);
}

}  // namespace earshot

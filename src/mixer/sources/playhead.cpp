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

void Playhead::read_windows(JobQueue& queue, StoredChannel channel, Position at, Steps steps,
                            std::span<float> out, bool has_margins) noexcept {
  const StoredFormat& format = source_->format();
  const int margin = has_margins ? format.margin() * format.oversampling : 0;
  const std::int64_t length = source_->length();
  const std::int64_t last =
      length + (length == Source::endless || source_->streamed() ? 0 : margin);
  while (!out.empty() && at.sample < last) {
    const bool has_begun = at.sample >= -margin;
    if (has_begun && (at.sample >= window_.end || at.sample < window_from_)) {
      window_ = source_->window(at.sample);
      window_.end = std::min(window_.end, last);
      window_from_ = at.sample;
    }
    const std::int64_t end = has_begun ? window_.end : -margin;
    const std::uint64_t room =
        (static_cast<std::uint64_t>(end - at.sample) << fraction_bits) - at.fraction;
    auto frames = static_cast<int>(out.size());
    if (const std::uint64_t step = steps.longest(frames); (frames - 1) * step >= room)
      frames = static_cast<int>((room + step - 1) / step);

    if (const std::int16_t* const samples = has_begun ? window_.channel(channel) : nullptr) {
      queue_part(queue, samples, at, steps, out.data(), frames);
    } else {
      std::fill_n(out.begin(), frames, 0.0F);
    }
    at.move(static_cast<std::int64_t>(steps.distance(frames)));
    steps.first += frames * steps.change;
    out = out.subspan(frames);
  }
  std::ranges::fill(out, 0.0F);
}

}  // namespace earshot

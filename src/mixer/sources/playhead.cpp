#include "mixer/sources/playhead.hpp"

#include <algorithm>

namespace earshot {

Playhead::Playhead(const Source& source, double frame) : source_{&source} {
  skip(frame * source.format().oversampling);
}

void Playhead::skip(double samples) noexcept {
  samples = std::min(samples, 0x1p52);  // Only a server that lies about the time asks for more.
  const auto whole = static_cast<std::int64_t>(samples);
  sample_ = std::min(sample_ + whole, std::int64_t{1} << 60);
  advance(to_fixed(samples - static_cast<double>(whole)));
  window_ = {};
}

void Playhead::mix(const Kernels& kernels, Run run, StereoSpan out) noexcept {
  const std::uint64_t step = to_fixed(run.step);
  while (run.frames > 0 && !at_end()) {
    if (sample_ >= window_.end) window_ = source_->window(sample_);
    const std::uint64_t room =
        (static_cast<std::uint64_t>(window_.end - sample_) << fraction_bits) - fraction_;
    const bool fits = (run.frames - 1) * step < room;
    const int frames = fits ? run.frames : static_cast<int>((room + step - 1) / step);

    const std::int64_t offset = sample_ - window_.begin;
    MixJob job{.samples = window_.mid + offset,
               .position = fraction_,
               .step = step,
               .gain = run.gain * window_.scale,
               .gain_step = run.gain_step * window_.scale,
               .out = out,
               .frames = frames,
               .verbatim = source_->format().verbatim};
    kernels.mix(job);
    if (run.stereo && window_.channel(StoredChannel::side) != nullptr) {
      job.samples = window_.channel(StoredChannel::side) + offset;
      job.gain.right = -job.gain.right;
      job.gain_step.right = -job.gain_step.right;
      kernels.mix(job);
    }

    advance(frames * step);
    run.frames -= frames;
    run.gain = run.gain + run.gain_step * static_cast<float>(frames);
    out = out.from(frames);
  }
}

}  // namespace earshot

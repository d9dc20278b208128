#include "mixer/sources/clip.hpp"

#include <algorithm>

namespace earshot {
namespace {

// Each block has its own scale, so a quiet tail keeps more bits than the attack before it, and
// loading needs floats for one block only.
constexpr std::int64_t frames_per_block = 8192;

// A shorter loop is stored several times over, so that a voice seldom changes window.
constexpr std::int64_t shortest_cycle = 1024;

}  // namespace

Clip::Clip(StoredFormat format, const FrameReader& reader, std::int64_t frames, LoopPoints loop)
    : Clip{format, frames} {
  Oversampler oversampler{format, reader};
  for (std::size_t block = 0; block < blocks_.size(); ++block) store_block(block, oversampler);
  complete(reader, loop);
}

Clip::Clip(StoredFormat format, std::int64_t frames)
    : format_{format},
      frames_{frames},
      blocks_((frames + 2 * std::int64_t{format.margin()} + frames_per_block - 1) /
              frames_per_block),
      once_{*this, false},
      looping_{*this, true} {}

std::size_t Clip::block_of(std::int64_t sample) const noexcept {
  return static_cast<std::size_t>((sample + margin()) / (frames_per_block * format_.oversampling));
}

void Clip::store_block(std::size_t block, Oversampler& oversampler) {
  const std::int64_t first = static_cast<std::int64_t>(block) * frames_per_block - format_.margin();
  oversampler.fill(blocks_[block], first,
                   std::min(frames_per_block, frames_ + format_.margin() - first));
}

std::int64_t Clip::seam_begin(StoredFormat format, LoopPoints loop) {
  return std::max<std::int64_t>(loop.end - Oversampler::reach(format), 0);
}

void Clip::complete(const FrameReader& reader, LoopPoints loop) {
  store_seam(reader, loop);

  float peak = 0;
  peaks_left_.resize(blocks_.size());
  for (std::size_t i = blocks_.size(); i-- > 0;)
    peaks_left_[i] = peak = std::max(peak, blocks_[i].scale);
  for (float& left : peaks_left_) left = peak > 0 ? left / peak : 1;
}

float Clip::peak_left(std::int64_t sample) const noexcept {
  const std::size_t block = block_of(sample);
  return block < peaks_left_.size() ? peaks_left_[block] : 0;
}

void Clip::store_seam(const FrameReader& reader, LoopPoints loop) {
  const std::int64_t reach = Oversampler::reach(format_);
  const std::int64_t period = loop.end - loop.start;
  const std::int64_t begin = seam_begin(format_, loop);
  std::int64_t end = loop.end + reach;
  std::int64_t cycle_begin = begin;
  std::int64_t cycle = period;
  if (period < std::max(shortest_cycle, 2 * reach)) {
    cycle_begin = end;
    cycle = (shortest_cycle + period - 1) / period * period;
    end += cycle;
  }
  Oversampler{format_, repeat_loop(reader, loop)}.fill(seam_, begin, end - begin);

  seam_begin_ = begin * format_.oversampling;
  seam_length_ = (end - begin) * format_.oversampling;
  cycle_begin_ = cycle_begin * format_.oversampling;
  cycle_length_ = cycle * format_.oversampling;
  loop_length_ = period * format_.oversampling;
}

std::shared_ptr<Source> Clip::source(const std::shared_ptr<Clip>& clip, bool loop) {
  return {clip, loop ? &clip->looping_ : &clip->once_};
}

std::size_t Clip::bytes() const {
  std::size_t total = sizeof(Clip) + seam_.bytes();
  for (const Block& block : blocks_) total += sizeof(Block) + block.bytes();
  return total;
}

Window Clip::window(std::int64_t sample, std::int64_t end) const noexcept {
  const std::int64_t block_length = frames_per_block * format_.oversampling;
  const std::int64_t index = (sample + margin()) / block_length;
  const std::int64_t begin = index * block_length - margin();
  return blocks_[index].window(begin, std::min(block_length, end - begin));
}

Window Clip::looping_window(std::int64_t sample) const noexcept {
  if (sample < seam_begin_) return window(sample, seam_begin_);

  std::int64_t shift =
      sample < cycle_begin_ ? 0 : (sample - cycle_begin_) / cycle_length_ * cycle_length_;
  if (sample - shift < seam_begin_ + seam_length_) {
    return seam_.window(seam_begin_ + shift, seam_length_);
  }
  shift += loop_length_;
  Window body = window(sample - shift, seam_begin_);
  body.begin += shift;
  body.end += shift;
  return body;
}

}  // namespace earshot

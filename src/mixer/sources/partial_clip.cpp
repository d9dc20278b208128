#include "mixer/sources/partial_clip.hpp"

#include <algorithm>

namespace earshot {

class PartialClip::Playback final : public Source {
 public:
  Playback(const std::shared_ptr<const PartialClip>& partial, bool loop)
      : Source{partial->format(), loop ? endless : partial->clip_->frames(), Supply::streamed},
        partial_{partial},
        whole_{Clip::source(partial->clip_, loop)},
        plain_end_{loop ? Clip::seam_begin(format(), partial->loop_) * format().oversampling
                        : length()},
        head_end_{std::min(partial->head_->frames() * format().oversampling, plain_end_)} {}

  [[nodiscard]] Window window(std::int64_t sample) const noexcept override {
    if (partial_->is_whole_) return whole_->window(sample);
    return sample < head_end_ ? partial_->head_->window(sample, head_end_)
                              : partial_->clip_->window(sample, plain_end_);
  }
  [[nodiscard]] float peak_left(std::int64_t sample) const noexcept override {
    return partial_->is_whole_ ? whole_->peak_left(sample) : 1;
  }
  [[nodiscard]] bool request(std::int64_t begin, std::int64_t end) noexcept override {
    return partial_->is_whole_ ||
           ((length() != endless || end < plain_end_) && partial_->holds(begin, end));
  }

 private:
  std::shared_ptr<const PartialClip> partial_;
  std::shared_ptr<Source> whole_;
  std::int64_t plain_end_;  // From here on a loop needs its seam, which is stored last.
  std::int64_t head_end_;
};

PartialClip::PartialClip(std::shared_ptr<const Clip> head, std::int64_t frames, LoopPoints loop)
    : head_{std::move(head)},
      clip_{std::make_shared<Clip>(head_->format(), frames)},
      loop_{loop},
      is_stored_(clip_->block_count()),
      missing_{is_stored_.size()} {}

std::shared_ptr<Source> PartialClip::source(const std::shared_ptr<PartialClip>& clip, bool loop) {
  return std::make_shared<Playback>(clip, loop);
}

bool PartialClip::holds(std::int64_t begin, std::int64_t end) const noexcept {
  begin = std::max(begin - format().look_back(), head_->frames() * format().oversampling);
  end = std::min(end, clip_->frames() * format().oversampling - 1);
  if (begin > end) return true;
  for (std::size_t block = clip_->block_of(begin); block <= clip_->block_of(end); ++block) {
    if (!is_stored_[block]) return false;
  }
  return true;
}

bool PartialClip::store_next(std::int64_t first_sample, Oversampler& oversampler,
                             const FrameReader& reader) {
  if (missing_ == 0) return false;
  std::size_t block =
      clip_->block_of(std::max<std::int64_t>(first_sample - format().look_back(), 0));
  while (block >= is_stored_.size() || is_stored_[block])
    block = block + 1 < is_stored_.size() ? block + 1 : 0;
  clip_->store_block(block, oversampler);
  is_stored_[block] = true;
  if (--missing_ > 0) return true;
  clip_->complete(reader, loop_);
  is_whole_ = true;
  return false;
}

}  // namespace earshot

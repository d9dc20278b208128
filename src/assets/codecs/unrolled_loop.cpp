#include "assets/codecs/unrolled_loop.hpp"

#include <algorithm>

namespace earshot {
namespace {

class UnrollingDecoder final : public Decoder {
 public:
  UnrollingDecoder(std::unique_ptr<Decoder> file, const Layout& layout)
      : file_{std::move(file)},
        channels_{layout.info.channels},
        turn_{layout.turn.value_or(layout.info.frames) + layout.lead_in},
        end_{layout.info.frames + layout.lead_in},
        mirror_{2 * turn_ - (layout.loop_direction == LoopDirection::alternating ? 1 : 0)} {}

  std::int64_t read(float* into, std::int64_t frames) override {
    const std::int64_t count = position_ < turn_
                                   ? file_->read(into, std::min(frames, turn_ - position_))
                                   : read_reversed(into, std::min(frames, end_ - position_));
    position_ += count;
    return count;
  }

  bool seek(std::int64_t frame) override {
    position_ = frame;
    return frame >= turn_ || file_->seek(frame);
  }

 private:
  std::int64_t read_reversed(float* into, std::int64_t frames) {
    if (frames <= 0 || !file_->seek(mirror_ - position_ - frames)) return 0;
    for (std::int64_t done = 0, count = 0; done < frames; done += count) {
      count = file_->read(into + done * channels_, frames - done);
      if (count == 0) return 0;
    }
    for (std::int64_t frame = 0; frame < frames / 2; ++frame) {
      std::swap_ranges(into + frame * channels_, into + (frame + 1) * channels_,
                       into + (frames - 1 - frame) * channels_);
    }
    return frames;
  }

  std::unique_ptr<Decoder> file_;
  std::int64_t channels_, turn_, end_;
  std::int64_t mirror_;  // From the turn on, frame `n` is the file's frame `mirror_ - 1 - n`.
  std::int64_t position_ = 0;
};

}  // namespace

Layout with_unrolled_loop(Layout layout) {
  if (!layout.info.loop || !layout.has_reversing_loop()) return layout;
  LoopPoints& loop = *layout.info.loop;
  const std::int64_t length = loop.end - loop.start;
  layout.turn = loop.end;
  if (layout.loop_direction == LoopDirection::alternating) {
    loop.end += std::max<std::int64_t>(length - 2, 0);  // The frame at each end plays only once.
  } else {
    loop = {loop.end, loop.end + length};
  }
  layout.info.frames = loop.end;
  return layout;
}

std::unique_ptr<Decoder> unroll_loop(std::unique_ptr<Decoder> decoder, const Layout& layout) {
  return std::make_unique<UnrollingDecoder>(std::move(decoder), layout);
}

}  // namespace earshot

#include "mixer/dsp/reverb.hpp"

namespace earshot {
namespace {

constexpr double crossfade_seconds = 0.3;
// The previous environment's tail decays by itself. This limit only bounds its CPU cost.
constexpr double ring_out_seconds = 2.5;
// The shorter fade for a tank that is needed for yet another environment.
constexpr double hurried_seconds = 0.15;

}  // namespace

void Reverb::change() noexcept {
  Space& next = spaces_[1 - newest_];
  if (!next.is_silent()) {
    next.output.slope = -1 / (hurried_seconds * rate_);
    return;
  }
  Space& left = spaces_[newest_];
  left.input.slope = -1 / (crossfade_seconds * rate_);
  left.output.slope = -1 / (ring_out_seconds * rate_);
  newest_ = 1 - newest_;
  current_ = wanted_;
  if (current_.level == 0) return;
  next.tank.configure(current_);
  next.input = {0, 1 / (crossfade_seconds * rate_)};
  next.output = {1, 0};
}

void Reverb::process(StereoSpan in, StereoSpan out) noexcept {
  if (wanted_ != current_) change();
  for (Space& space : spaces_) {
    if (space.is_silent()) continue;
    for (int frame = 0; frame < block_frames; ++frame) {
      const auto gain = static_cast<float>(space.input.after(frame));
      scaled_.left[frame] = in.left[frame] * gain;
      scaled_.right[frame] = in.right[frame] * gain;
    }
    space.tank.process(scaled_, out, static_cast<float>(space.output.level),
                       static_cast<float>(space.output.after(block_frames)));
    space.input.advance(block_frames);
    space.output.advance(block_frames);
  }
}

}  // namespace earshot

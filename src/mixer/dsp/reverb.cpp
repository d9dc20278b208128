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

void Reverb::process(const Kernels& kernels, Signal& signal, int speakers) noexcept {
  if (wanted_ != current_) change();
  const std::size_t pairs = std::max(speakers / 2 - 1, 1);
  for (std::size_t pair = 0; pair < pair_gains_.size(); ++pair)
    pair_gains_[pair].move_to(pair < pairs ? 1 / std::sqrt(static_cast<float>(pairs)) : 0);

  const auto advance = [](Ramp& ramp) {
    const auto from = static_cast<float>(ramp.level);
    ramp.advance(block_frames);
    return Sweep{from, static_cast<float>(ramp.level)};
  };
  for (Space& space : spaces_) {
    if (space.is_silent()) continue;
    const Sweep output = advance(space.output);
    space.tank.process(kernels, signal.has(channels::reverb) ? signal[channels::reverb] : nullptr,
                       advance(space.input),
                       {pair_gains_[0] * output, pair_gains_[1] * output, pair_gains_[2] * output},
                       signal);
  }
  signal.clear(1U << channels::reverb);
}

}  // namespace earshot

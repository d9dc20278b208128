#include "mixer/dsp/dynamics.hpp"

namespace earshot {
namespace {

constexpr double hold_seconds = 0.03;

}  // namespace

PeakHold::PeakHold(int rate)
    : values_(static_cast<std::size_t>(std::ceil(hold_seconds * rate / block_frames)) + 1) {}

float PeakHold::add(float value) noexcept {
  if (value == 0 && largest_ == 0) return 0;
  values_[next_] = value;
  next_ = next_ + 1 < values_.size() ? next_ + 1 : 0;
  return largest_ = *std::ranges::max_element(values_);
}

Compressor::Compressor(const inserts::Compressor& setup, int rate)
    : hold_{rate},
      threshold_{from_decibels(setup.threshold_db)},
      slope_{1 - 1 / setup.ratio},
      makeup_db_{setup.makeup_db},
      attack_{share_per_block(Seconds{setup.attack}.count(), rate)},
      release_{share_per_block(Seconds{setup.release}.count(), rate)} {}

float Compressor::follow(float peak) noexcept {
  const float held = hold_.add(peak);
  const float wanted = held > threshold_ ? slope_ * to_decibels(held / threshold_) : 0;
  reduction_db_ = approach(reduction_db_, wanted, wanted > reduction_db_ ? attack_ : release_);
  return makeup_db_ - reduction_db_;
}

Leveller::Leveller(int rate)
    : hold_{rate}, release_{share_per_block(limiter_release_seconds, rate)} {}

bool Leveller::aim(float over) noexcept {
  from_ = gain_;
  const float held = hold_.add(over > 1 ? over : 0);
  gain_ = std::min(gain_ + (limiter_release_aim - gain_) * release_, held > 1 ? 1 / held : 1);
  slope_ = (gain_ - from_) / block_frames;
  return gain_ < from_;
}

void Leveller::steepen(const std::array<float, block_frames>& overs) noexcept {
  for (int i = 0; i < block_frames; ++i) {
    const auto frames = static_cast<float>(i + 1);
    if ((from_ + slope_ * frames) * overs[i] > 1) slope_ = (1 / overs[i] - from_) / frames;
  }
}

void Leveller::apply(Signal& signal) const noexcept {
  if (from_ == 1 && gain_ == 1) return;
  signal.scale_by([from = from_, slope = slope_, least = std::min(from_, gain_)](int frame) {
    return std::max(from + slope * static_cast<float>(frame + 1), least);
  });
}

void Leveller::process(Signal& signal, float peak, float most) noexcept {
  plan(peak / most, [&] {
    std::array<float, block_frames> overs = signal.magnitudes();
    for (float& over : overs) over /= most;
    return overs;
  });
  apply(signal);
}

}  // namespace earshot

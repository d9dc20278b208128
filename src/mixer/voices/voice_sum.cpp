#include "mixer/voices/voice_sum.hpp"

#include <numbers>

#include "mixer/dsp/fractional_delay.hpp"
#include "mixer/sources/source.hpp"

namespace earshot {
namespace {

/// The room for one channel of a tier, or for one of each tier below it.
std::size_t channel_size(int history, int tier) {
  return (std::size_t{1} << tier) * (history + block_frames) + kernel_overrun;
}

int history_at(int rate) {
  const int frames = static_cast<int>(longest_ear_delay_seconds * rate) + FractionalDelay::taps;
  return (frames / wide + 1) * wide;
}

}  // namespace

VoiceSum::VoiceSum(const Emitter& emitter, Bus bus, int rate)
    : bus_{bus},
      history_{history_at(rate)},
      drain_blocks_{2 + history_ / block_frames},
      samples_{2 *
               (channel_size(history_, 0) + channel_size(history_, 1) + channel_size(history_, 2))},
      spatialiser_{emitter, 1} {
  controls.gain.set(1, 0, 0);
  (void)FractionalDelay::shared();  // So that the audio thread does not build it.
  float* next = samples_.data();
  for (int tier = 0; tier < Submix::tiers; ++tier) {
    for (float*& samples : tiers_[tier].samples) {
      samples = next + (history_ << tier);
      next += channel_size(history_, tier);
    }
  }
}

float VoiceSum::review(const BlockContext& context) noexcept {
  if (std::exchange(reviewed_at_, context.clock) == context.clock) return gain_;
  const BusState& bus = context.state_of(bus_);
  spatialiser_.review(context, controls, bus.reverb);
  if (mixed_at_ + block_frames != context.clock) {
    spatialiser_.settle();
    clear();
  }
  return gain_ = std::max(spatialiser_.target_gain(), spatialiser_.present_gain()) * bus.gain;
}

void VoiceSum::clear() noexcept {
  for (int index = 0; index < Submix::tiers; ++index) {
    Tier& tier = tiers_[index];
    if (std::exchange(tier.blocks_to_drain, 0) == 0) continue;
    for (float* samples : tier.samples) std::fill(samples - (history_ << index), samples, 0.0F);
    tier.filters = {};
  }
}

void VoiceSum::finish_all(const BlockContext& context, MixTarget& target) noexcept {
  if (target.sums == nullptr) return;
  for (VoiceSum* sum = std::exchange(target.sums, nullptr); sum != nullptr; sum = sum->next_)
    sum->finish(context, target.rows);
  target.rows.finish();
}

void VoiceSum::finish(const BlockContext& context, RowMixer& rows) noexcept {
  is_listed_ = false;
  mixed_at_ = context.clock;
  const Spatialiser::Movement movement = spatialiser_.move(context);
  const Sweep on_ears = movement.on_ears;
  BusInput& bus = *context.state_of(bus_).input;
  for (int index = 0; index < Submix::tiers; ++index) {
    Tier& tier = tiers_[index];
    if (tier.blocks_to_drain == 0) continue;
    const bool crosses = on_ears.from != on_ears.to;
    if (crosses) mix({context, movement, rows, index, {1, 0}}, bus, on_ears.from > 0, false);
    const bool is_last = --tier.blocks_to_drain == 0;
    mix({context, movement, rows, index, {crosses ? 0.0F : 1.0F, 1}}, bus, on_ears.to > 0,
        !is_last);
    if (is_last) tier.filters = {};

    const int history = history_ << index;
    const int frames = block_frames << index;
    for (float* samples : tier.samples) {
      if (spatialiser_.placing() != Placing::none)
        std::copy(samples + frames - history, samples + frames, samples - history);
      std::fill_n(samples, frames, 0.0F);
    }
  }
}

void VoiceSum::mix(const Spatialiser::Pass& pass, BusInput& bus, bool on_ears,
                   bool keeps_state) noexcept {
  const int frames = block_frames << pass.tier;
  Tier& tier = tiers_[pass.tier];
  for (int side = 0; side < 2; ++side) {
    Row& row = spatialiser_.add_row(pass, tier.filters[side], keeps_state);
    Spatialiser::send_to_reverb(pass, row, bus, 0.5F);
    if (on_ears) {
      static_assert(Spatialiser::least_delay >= FractionalDelay::least);
      FractionalDelay::shared().apply(pass.rows.kernels(), tier.samples[side],
                                      spatialiser_.delay(side) * static_cast<float>(1 << pass.tier),
                                      row.samples, frames);
      spatialiser_.send_to_ear(pass, row, bus, side, std::numbers::sqrt2_v<float>);
      continue;
    }
    std::copy_n(tier.samples[side], frames, row.samples);
    if (spatialiser_.placing() == Placing::none) {
      row.send(bus.channels[side], pass.tier, pass.movement.gain * pass.level);
    } else {
      Spatialiser::send_to_speakers(pass, row, bus, half_power,
                                    side == 0 ? -half_power : half_power);
    }
  }
}

}  // namespace earshot

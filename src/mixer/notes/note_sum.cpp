#include "mixer/notes/note_sum.hpp"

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

NoteSum::NoteSum(const Emitter& emitter, Bus bus, int rate, bool has_effects)
    : bus_{bus},
      history_{history_at(rate)},
      drain_blocks_{2 + history_ / block_frames},
      samples_{2 *
               (channel_size(history_, 0) + channel_size(history_, 1) + channel_size(history_, 2))},
      effects_{has_effects ? std::make_unique<SongEffects>(rate) : nullptr},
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

bool NoteSum::review(const BlockContext& context) noexcept {
  if (std::exchange(reviewed_at_, context.clock) == context.clock) return false;
  const BusState& bus = context.state_of(bus_);
  spatialiser_.review(context, controls, bus.reverb);
  audible_.move_to(bus.paused ? 0 : 1);
  if (mixed_at_ + block_frames != context.clock) {
    spatialiser_.settle();
    clear();
  }
  gain_ = audible_.is_zero()
              ? 0
              : std::max(spatialiser_.target_gain(), spatialiser_.present_gain()) * bus.gain;
  return true;
}

bool NoteSum::is_ringing() const {
  return gain_ > 0 &&
         ((effects_ && effects_->is_ringing()) ||
          std::ranges::any_of(tiers_, [](const Tier& tier) { return tier.blocks_to_drain > 0; }));
}

void NoteSum::clear() noexcept {
  if (effects_) effects_->clear();
  width_.to = width.load(std::memory_order_relaxed);
  for (int index = 0; index < Submix::tiers; ++index) {
    Tier& tier = tiers_[index];
    if (std::exchange(tier.blocks_to_drain, 0) == 0) continue;
    for (float* samples : tier.samples) std::fill(samples - (history_ << index), samples, 0.0F);
    tier.filters = {};
  }
}

void NoteSum::finish_effects(const BlockContext& context, const Kernels& kernels) noexcept {
  constexpr float fade_seconds = 0.03F;
  const float fall = block_frames / (fade_seconds * static_cast<float>(context.rate));
  const bool fades = !is_wet_ || is_stopped.load(std::memory_order_relaxed);
  effects_gain_.move_to(std::clamp(effects_gain_.to + (fades ? -fall : fall), 0.0F, 1.0F));
  width_.move_to(approach(width_.to, width.load(std::memory_order_relaxed), context.glide));
  effects_->finish(kernels, effects_gain_, width_, {tiers_[0].samples[0], tiers_[0].samples[1]});
  if (effects_gain_.to == 0) effects_->clear();
  if (effects_->is_ringing()) tiers_[0].blocks_to_drain = drain_blocks_;
}

void NoteSum::finish(const BlockContext& context, RowMixer& rows) noexcept {
  if (!is_ringing()) return;
  mixed_at_ = context.clock;
  if (effects() != nullptr) finish_effects(context, rows.kernels());
  const Spatialiser::Movement movement = spatialiser_.move(context);
  const Sweep on_ears = movement.on_ears;
  BusInput& bus = *context.state_of(bus_).input;
  for (int index = 0; index < Submix::tiers; ++index) {
    Tier& tier = tiers_[index];
    if (tier.blocks_to_drain == 0) continue;
    const bool crosses = on_ears.from != on_ears.to;
    if (crosses)
      mix({context, movement, rows, index, {audible_.from, 0}}, bus, on_ears.from > 0, false);
    const bool is_last = --tier.blocks_to_drain == 0;
    mix({context, movement, rows, index, {crosses ? 0 : audible_.from, audible_.to}}, bus,
        on_ears.to > 0, !is_last);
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

void NoteSum::mix(const Spatialiser::Pass& pass, BusInput& bus, bool on_ears,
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
    const Spatialiser::Movement& movement = pass.movement;
    if (spatialiser_.placing() == Placing::none) {
      row.send(bus.channels[side], pass.tier, movement.gain * pass.level);
    } else if (pass.context.layout.channels() == 2 && movement.keeps_pair()) {
      // The sides of a stereo sample are never added together, as they would comb-filter.
      const auto gain = side == 0 ? &StereoGain::left : &StereoGain::right;
      row.send(bus.channels[side], pass.tier,
               movement.gain * pass.level *
                   Sweep{movement.from.gain.*gain, movement.to.gain.*gain} *
                   std::numbers::sqrt2_v<float>);
    } else {
      Spatialiser::send_to_speakers(pass, row, bus, half_power,
                                    side == 0 ? -half_power : half_power);
    }
  }
}

}  // namespace earshot

// How a voice becomes samples. voice.cpp holds its timing and rank.

#include <numbers>

#include "mixer/voices/voice.hpp"

namespace earshot {
namespace {

/// A gliding pitch holds still for this many frames at a time.
constexpr int pitch_stair = 32;

StereoGain approach_both(StereoGain gain, StereoGain target, float share) {
  return {approach(gain.left, target.left, share), approach(gain.right, target.right, share)};
}

/// The lowest tier on which a voice of this bandwidth leaves no alias in the audible band.
int tier_for(float band, int current) {
  // The gap between going up and coming down keeps a wavering pitch on one tier.
  if (band > (current > 1 ? 2.6F : 2.7F)) return 2;
  return band > (current > 0 ? 1.01F : 1.03F) ? 1 : 0;
}

template <class T>
T between(T from, T to, int frame) {
  return from + (to - from) * (static_cast<float>(frame) / block_frames);
}

}  // namespace

float Voice::faded(double level) const noexcept {
  if (!decays_ || level == 1) return static_cast<float>(level);
  // The curve's last value is subtracted, so that the decay ends in silence.
  constexpr auto nepers = static_cast<float>(decay_decibels / 20 * std::numbers::ln10);
  return (std::exp(nepers * static_cast<float>(level)) - 1) / (std::exp(nepers) - 1);
}

bool Voice::plan_steady_block(const BlockContext& context, MixTarget& target,
                              MixJob& job) noexcept {
  if (!steady_ || pitch_ != target_pitch_ || cutoff_ != target_cutoff_ ||
      frames_until_release(context) < block_frames) {
    return false;
  }
  const StereoGain gain = approach_both(gain_, target_gain_, context.glide);
  StereoGain from = gain_;
  StereoGain to = gain;
  float next_faded = 1;
  if (ending_) {
    if (fade_.after(block_frames) == 0) return false;
    next_faded = faded(fade_.after(block_frames));
    from = from * faded_;
    to = to * next_faded;
  }
  follow_shift(context.shift);
  const double lag = lag_;
  const auto tiers_share = std::array{1.0F, 0.5F, 0.25F}[tier_];
  job = {.step = to_fixed(unit_step_ * catch_up(context, block_frames) * pitch_ * tiers_share),
         .gain = from,
         .gain_step = (to - from) * (tiers_share / block_frames),
         .out = output(context, target, tier_),
         .frames = block_frames << tier_,
         .verbatim = verbatim_};
  if (!playhead_.advance_run(job, /*stereo=*/stereo_)) {
    lag_ = lag;
    return false;
  }
  gain_ = gain;
  if (ending_) {
    fade_.advance(block_frames);
    faded_ = next_faded;
  }
  target.voice_frames += block_frames;
  return true;
}

bool Voice::mix(const BlockContext& context, MixTarget& target) noexcept {
  const Sweep change = sweep(context);
  steer_gate(context, change, target);

  const int release_frame = std::max(frames_until_release(context), first_frame_);
  mix_span(context, change, first_frame_, release_frame, target);
  if (release_frame < block_frames) {
    release(context);
    mix_span(context, change, release_frame, block_frames, target);
  }
  first_frame_ = 0;
  fresh_ = false;
  steady_ = admitted_ && gate_.level == 1 && (fade_.level == 1 || ending_) && !cut_ && !filtered_ &&
            change.step_from == change.step_to && !source_->streamed();
  faded_ = faded(fade_.level);

  if (admitted_ || gate_.level > 0) return true;
  clock_ = clock_of(context) + (context.buses[static_cast<int>(bus_)].paused ? 0 : block_frames);
  playhead_.skip(0);
  filtered_ = false;
  return false;
}

/// The speed factor with which the voice reduces its lag over the next `frames`.
double Voice::catch_up(const BlockContext& context, double frames) noexcept {
  if (std::abs(lag_) < 0.5 || verbatim_) return 1;
  constexpr double most = 0.002;  // 3.5 cents, which is too little to hear.
  const double excess = std::clamp(lag_ / context.rate, -most, most);
  lag_ -= excess * frames;
  controls_->behind.store(static_cast<std::int64_t>(lag_), std::memory_order_relaxed);
  return 1 + excess;
}

Voice::Sweep Voice::sweep(const BlockContext& context) noexcept {
  follow_shift(context.shift);
  const double step = unit_step_ * catch_up(context, block_frames - first_frame_);
  const bool was_silent = fresh_ || gate_.level == 0;
  Sweep change{.gain_from = gain_, .step_from = step * pitch_, .cutoff_from = cutoff_};
  const float old_pitch = pitch_;

  gain_ = approach_both(gain_, target_gain_, context.glide);
  pitch_ = approach(pitch_, target_pitch_, context.glide);
  change.gain_to = gain_;
  change.step_to = step * pitch_;

  change.tier_to = tier_for(unit_band_ * std::max(old_pitch, pitch_), tier_);
  change.tier_from = was_silent ? change.tier_to : tier_;
  tier_ = static_cast<std::int8_t>(change.tier_to);

  if (cutoff_ != target_cutoff_) {  // In octaves, as it is heard, and more slowly than a gain.
    const float ratio = target_cutoff_ / cutoff_;
    cutoff_ =
        std::abs(ratio - 1) < 0.01F ? target_cutoff_ : cutoff_ * std::pow(ratio, context.glide / 3);
  }
  const bool filtered = cutoff_ < unfiltered;
  if (filtered && !filtered_) low_pass_ = {};
  change.wet_to = filtered ? 1 : 0;
  change.wet_from = was_silent ? change.wet_to : filtered_ ? 1.0F : 0.0F;
  filtered_ = filtered;
  return change;
}

void Voice::steer_gate(const BlockContext& context, const Sweep& sweep,
                       MixTarget& target) noexcept {
  bool open = admitted_ && !cut_;
  if (source_->streamed()) {
    // Request more than this block, to have enough samples for a fade-out if the stream underruns.
    const double reach = (2 * block_frames + context.gate_frames) * unit_step_ * max_pitch * 1.01;
    const std::int64_t at = playhead_.sample();
    if (!source_->request(at, at + static_cast<std::int64_t>(reach) + 1) && open) {
      if (state_ == VoiceState::sounding) ++target.dropouts;
      if (fresh_) gate_.level = 0;
      report(VoiceState::starved);
      open = false;
    }
    const double block = block_frames * std::max(sweep.step_from, sweep.step_to);
    if (!source_->request(at, at + static_cast<std::int64_t>(block) + 1)) gate_.level = 0;
  }
  if (open) report(VoiceState::sounding);
  gate_.slope = (open ? 1 : -1) / context.gate_frames;
}

void Voice::mix_span(const BlockContext& context, const Sweep& sweep, int begin, int end,
                     MixTarget& target) noexcept {
  const int frames = end - begin;
  if (frames == 0) return;
  if (gate_.level == 0 && gate_.slope < 0) {
    playhead_.skip(frames * sweep.step_to);
    fade_.advance(frames);
    return;
  }

  const bool plain = gate_.level == 1 && gate_.slope > 0 && !fade_.bends_within(frames) &&
                     sweep.wet_from + sweep.wet_to == 0 && sweep.tier_from == sweep.tier_to;
  if (plain) {
    resample(target.kernels, sweep, tier_, begin, end,
             between(sweep.gain_from, sweep.gain_to, begin) * faded(fade_.level),
             between(sweep.gain_from, sweep.gain_to, end) * faded(fade_.after(frames)),
             output(context, target, tier_));
  } else {
    if (sweep.tier_from != sweep.tier_to) {
      Voice{*this}.mix_shaped(context, sweep, sweep.tier_from, begin, end, target);
    }
    mix_shaped(context, sweep, sweep.tier_to, begin, end, target);
    gate_.advance(frames);
  }
  fade_.advance(frames);
  target.voice_frames += frames;
}

/// The slow path: through a scratch buffer, the filter, and an envelope for every frame.
void Voice::mix_shaped(const BlockContext& context, const Sweep& sweep, int tier, int begin,
                       int end, MixTarget& target) noexcept {
  const int count = (end - begin) << tier;
  const StereoSpan scratch = target.scratch.span().from(begin << tier);
  std::fill_n(scratch.left, count, 0.0F);
  std::fill_n(scratch.right, count, 0.0F);
  resample(target.kernels, sweep, tier, begin, end, between(sweep.gain_from, sweep.gain_to, begin),
           between(sweep.gain_from, sweep.gain_to, end), target.scratch.span());
  if (sweep.wet_from + sweep.wet_to > 0) {
    const auto setting = [&](int frame) {
      return LowPass::Setting{
          between(sweep.cutoff_from, cutoff_, frame) / static_cast<float>(context.rate << tier),
          between(sweep.wet_from, sweep.wet_to, frame)};
    };
    low_pass_.process(scratch, count, setting(begin), setting(end));
  }

  // A voice that changes tier crosses over in one block.
  const float share_from = tier == sweep.tier_from ? 1 : 0;
  const float share_to = tier == sweep.tier_to ? 1 : 0;
  const float share = between(share_from, share_to, begin);
  const float per_sample = 1 / static_cast<float>(1 << tier);
  const float share_step = (share_to - share_from) / block_frames * per_sample;
  const auto gate = static_cast<float>(gate_.level);
  const auto gate_step = static_cast<float>(gate_.slope) * per_sample;
  const float fade = faded(fade_.level);
  const float fade_step = decays_
                              ? (faded(fade_.after(end - begin)) - fade) / static_cast<float>(count)
                              : static_cast<float>(fade_.slope) * per_sample;

  const StereoSpan out = output(context, target, tier).from(begin << tier);
  for (int i = 0; i < count; ++i) {
    const auto at = static_cast<float>(i);
    const float opening = std::min(std::max(gate + gate_step * at, 0.0F), 1.0F);
    const float level = opening * opening * (3 - 2 * opening) * (share + share_step * at) *
                        std::min(std::max(fade + fade_step * at, 0.0F), 1.0F);
    out.left[i] += scratch.left[i] * level;
    out.right[i] += scratch.right[i] * level;
  }
}

void Voice::resample(const Kernels& kernels, const Sweep& sweep, int tier, int begin, int end,
                     StereoGain from, StereoGain to, StereoSpan out) noexcept {
  const StereoGain gain_step = (to - from) * (1 / static_cast<float>((end - begin) << tier));
  const int stair = sweep.step_from == sweep.step_to ? block_frames : pitch_stair;
  for (int at = begin; at < end; at += stair) {
    const int frames = std::min(stair, end - at);
    playhead_.mix(kernels,
                  {.frames = frames << tier,
                   .step = between(sweep.step_from, sweep.step_to, at + frames / 2) / (1 << tier),
                   .gain = from + gain_step * static_cast<float>((at - begin) << tier),
                   .gain_step = gain_step,
                   .stereo = stereo_},
                  out.from(at << tier));
  }
}

}  // namespace earshot

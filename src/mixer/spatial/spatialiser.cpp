#include "mixer/spatial/spatialiser.hpp"

namespace earshot {

const ListenerPose& Spatialiser::pick_listener(const Listeners& listeners, Vec3 at) noexcept {
  static constexpr ListenerPose origin;
  if (emitter_.placing == Placing::relative) return origin;
  // A sound midway between two listeners must not flutter from one to the other.
  constexpr float hysteresis = 1.05F;
  const std::size_t nearest = listeners.index_of_nearest(at);
  if (listener_ >= listeners.count || is_settled_ ||
      length(at - listeners.poses[listener_].at) >
          hysteresis * length(at - listeners.poses[nearest].at))
    listener_ = static_cast<std::uint8_t>(nearest);
  return listeners.poses[listener_];
}

bool Spatialiser::move_filter(const SpatialContext& context) noexcept {
  const float target = std::min(target_cutoff_, unfiltered);
  filter_is_new_ = is_settled_ || cutoff_.rests_at_off();
  if (is_settled_) {
    cutoff_.jump_to(target);
  } else {
    cutoff_.glide_to(target, context.glide);
  }
  return cutoff_.is_on();
}

Sweep Spatialiser::move_ears(const SpatialContext& context) noexcept {
  const bool is_on = context.layout.speakers() == Speakers::headphones;
  const bool was_on = is_settled_ ? is_on : is_on_ears_;
  const bool is_new = ears_are_new_ = is_settled_ || !is_on_ears_;
  is_on_ears_ = is_on;
  // Positions come in steps, one for each frame of the game, and a delay that followed them would
  // flutter. So the ears' direction glides a second time, and is then averaged over three blocks,
  // which is about one frame at 60 a second.
  if (is_new) ear_directions_.fill(heading_.direction);
  const auto [last, older, oldest] = ear_directions_;
  const Vec3 next = glided(last, heading_.direction, context.glide);
  ear_directions_ = {next, last, older};
  newest_ears_ = 1 - newest_ears_;
  if (is_new || next != oldest) {
    context.hrtf->look_up((next + last + older) * (1.0F / 3), ears_[newest_ears_]);
  } else {
    ears_[newest_ears_] = ears_[1 - newest_ears_];
  }
  if (is_new) ears_[1 - newest_ears_] = ears_[newest_ears_];
  return {was_on ? 1.0F : 0.0F, is_on ? 1.0F : 0.0F};
}

void Spatialiser::send_to_speakers(const Pass& pass, Row& row, BusInput& bus, float mid,
                                   float side) noexcept {
  const Panning& before = pass.movement.from;
  const Panning& after = pass.movement.to;
  const Sweep gain = pass.movement.gain * pass.level;
  if (pass.movement.keeps_pair() && side == 0) {
    row.send(bus.channels[after.first], pass.tier,
             gain * Sweep{before.gain.left, after.gain.left} * mid);
    row.send(bus.channels[after.second], pass.tier,
             gain * Sweep{before.gain.right, after.gain.right} * mid);
    return;
  }
  const SpeakerGains from = pass.context.layout.gains(before, mid * gain.from, side * gain.from);
  const SpeakerGains to = pass.context.layout.gains(after, mid * gain.to, side * gain.to);
  const ChannelSet used =
      before.focus + after.focus < 2
          ? speaker_channels
          : 1U << before.first | 1U << before.second | 1U << after.first | 1U << after.second;
  for_each_channel(used, [&](int channel) {
    row.send(bus.channels[channel], pass.tier, {from[channel], to[channel]});
  });
}

void Spatialiser::send_to_ear(const Pass& pass, Row& row, BusInput& bus, int ear,
                              float gain) const noexcept {
  const Sweep level = pass.movement.gain * pass.level * (gain * pass.context.layout.level());
  const auto scaled = [ear](const EarResponses& responses, float factor) {
    std::array<float, wide> weights = responses.weights[ear];
    for (float& weight : weights) weight *= factor;
    return weights;
  };
  row.weighted.from = scaled(ears_[1 - newest_ears_], level.from);
  row.weighted.to = scaled(ears_[newest_ears_], level.to);
  row.wide_out = bus.ears.load(std::memory_order_acquire)->tier(ear, pass.tier);
}

}  // namespace earshot

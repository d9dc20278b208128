#include "mixer/buses/bus_strip.hpp"

namespace earshot {

BusProcessing::BusProcessing(const BusSetup& setup, int rate) : inserts{setup.inserts, rate} {
  for (const Ducking& ducking : setup.ducking) duckers.emplace_back(ducking, rate);
}

BusStrip::BusStrip(float first_volume, int rate)
    : volume{first_volume}, meter{rate}, leveller_{rate}, slide_{first_volume} {}

void BusStrip::steer(const BusContext& context, const Effect& effect) noexcept {
  const Colouring& colouring = effect.colouring;
  context.steer(volume_, effect.volume, was_silent_);
  context.steer(colour_gain_, colouring.gain, was_silent_);
  loudest_gain_ = std::max(volume_.from * colour_gain_.from, effect.volume * colouring.gain);
  if (was_silent_) {
    low_pass_.cutoff.jump_to(colouring.low_pass);
    high_pass_.cutoff.jump_to(colouring.high_pass);
  } else {
    low_pass_.cutoff.glide_to(colouring.low_pass, context.glide);
    high_pass_.cutoff.glide_to(colouring.high_pass, context.glide);
  }
}

template <FilterSetting (*Design)(float, float)>
void BusStrip::apply(const BusContext& context, Filter& filter) noexcept {
  if (!filter.cutoff.is_on()) return filter.filter.reset();
  FilterJob job{};
  filter.cutoff.describe<Design>(job, context.rate);
  filter.filter.process(context.kernels, signal, job);
}

Sweep BusStrip::process(const BusContext& context, InsertChain& inserts, float ceiling) noexcept {
  if (!inserts.empty())
    inserts.process(context.kernels, signal, context.speakers, context.has_reverb);
  apply<filters::low_pass>(context, low_pass_);
  apply<filters::high_pass>(context, high_pass_);
  was_silent_ = signal.active() == 0;

  const Level level = signal.measure(context.kernels);
  const Sweep gain = volume_ * colour_gain_;
  const Level output{level.peak * gain.to, level.energy * gain.to * gain.to};
  power_ = power_of(output);
  meter.add(output);
  if (const float most = std::max(volume_.from, volume_.to);
      level.peak * most > ceiling || !leveller_.is_at_rest()) {
    leveller_.process(signal, level.peak, ceiling / most);
  }
  return gain;
}

}  // namespace earshot

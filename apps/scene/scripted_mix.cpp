#include "scene/scripted_mix.hpp"

#include <cmath>

#include "common/clock.hpp"

namespace earshot::apps {
namespace {

/// When the client's clock has moved this far, it has mixed another block.
constexpr Time mixing_time = std::chrono::milliseconds{5};

Preferences::Level scaled(Preferences::Level own, float volume) {
  return {own.on, own.volume * std::clamp(volume, 0.0F, 1.0F)};
}

float decibels(float level) { return 20 * std::log10(level); }

}  // namespace

void ScriptedMix::set_preferences(const Preferences& own) {
  own_preferences_ = own;
  apply_preferences();
}

void ScriptedMix::add(const MixState& mix) {
  if (mix != (coming_.empty() ? applied_ : coming_.back())) coming_.push_back(mix);
}

void ScriptedMix::update() {
  const std::optional<Time> now = client_.steering_time();
  if (!now) return;
  start_glides(*now);
  for (; !coming_.empty() && coming_.front().since <= *now; coming_.pop_front())
    apply(coming_.front(), *now);
  for (; !meters_.empty() && meters_.front().time <= *now; meters_.pop_front()) {
    const MeterOrder& order = meters_.front();
    const BusMeter level = client_.meter(order.bus);
    print_meter(fmt::format("{} {}: peak {:.1f} dB, rms {:.1f} dB", format_time(order.time),
                            printable(order.label), decibels(level.peak), decibels(level.rms)));
  }
}

void ScriptedMix::reset() {
  coming_.clear();
  meters_.clear();
  apply({}, Time{0});
}

void ScriptedMix::apply(const MixState& next, Time now) {
  if (next.speakers != applied_.speakers)
    client_.set_speakers(next.speakers.value_or(own_speakers_));
  for (std::size_t index = 0; index < bus_count; ++index)
    apply_bus(static_cast<Bus>(index), next, now);
  apply_bus(Bus::master, next, now);
  if (std::exchange(applied_, next).volumes != next.volumes) apply_preferences();
}

void ScriptedMix::apply_bus(Bus bus, const MixState& next, Time now) {
  const auto [old_volume, was_paused] = applied_.state_of(bus, setup_);
  const auto [volume, paused] = next.state_of(bus, setup_);
  if (paused != was_paused) client_.set_bus_paused(bus, paused);
  if (volume == old_volume) return;
  // A glide starts from the volume that is being mixed, which may differ from the script's, as for
  // a player who connects half-way through. So its starting point is set a block earlier.
  client_.set_bus_volume(bus, volume.at(now));
  waiting_glides_.erase(bus);
  if (volume.arrive > now) waiting_glides_[bus] = now + mixing_time;
}

void ScriptedMix::start_glides(Time now) {
  std::erase_if(waiting_glides_, [&](const auto& each) {
    const auto [bus, due] = each;
    if (now < due) return false;
    const Move<float> volume = applied_.state_of(bus, setup_).volume;
    client_.set_bus_volume(bus, volume.to, std::max(volume.arrive - now, Time{0}));
    return true;
  });
}

void ScriptedMix::apply_preferences() {
  const Preferences& own = own_preferences_;
  const PlayerVolumes& scene = applied_.volumes;
  client_.set_preferences({.music = scaled(own.music, scene.music),
                           .effects = scaled(own.effects, scene.effects),
                           .performances = scaled(own.performances, scene.performances),
                           .dialogue = scaled(own.dialogue.value_or(own.effects),
                                              scene.dialogue.value_or(scene.effects)),
                           .master = scaled(own.master, scene.master),
                           .night_mode = own.night_mode || scene.night_mode});
}

}  // namespace earshot::apps

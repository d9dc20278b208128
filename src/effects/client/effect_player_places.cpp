// Works out where each effect is, and moves its voices.

#include "effects/client/effect_player.hpp"

namespace earshot {

std::optional<Vec3> EffectPlayer::host_position(const Record& record) const {
  return record.entity ? entities_.at(*record.entity).at : std::nullopt;
}

std::optional<Vec3> EffectPlayer::place_of(const Record& record, Time time) const {
  if (record.placed_by_host) return host_position(record);
  return record.fixed_at || record.track.empty() ? record.fixed_at : record.track.at(time);
}

const ListenerPose& EffectPlayer::listener_of(const Record& record, Vec3 at) const {
  static constexpr ListenerPose origin;
  return record.relative ? origin : listeners_.nearest(at);
}

std::optional<Location> EffectPlayer::location_of(const Record& record) const {
  const std::optional<Vec3> at = place_of(record, steering_time());
  if (!at) return std::nullopt;
  return locate(*at, record.falloff(), listener_of(record, *at), rules_.curve);
}

void EffectPlayer::follow_tracks() {
  const Time time = steering_time();
  std::erase_if(moving_, [&](Record* record) {
    if (record->phase != Phase::playing) return true;
    const Trajectory::Step step = record->track.advance(time);
    if (!record->placed_by_host && !record->fixed_at) {
      for (const EffectLayer& layer : record->layers())
        mixer_.set_position(layer.voice, step.at, step.jumped);
    }
    record->moving = !step.is_last;
    return !record->moving;
  });
}

void EffectPlayer::merge_loops() {
  const Time now = steering_time();
  for (Record* record : merged_) {
    const Time time = now - record->travel;
    const std::optional<protocol::Stop> stop = record->stop;
    if (record->phase != Phase::playing) continue;
    if (stop && stop->end() <= time) {
      finish(*record, Fate::stopped);
      continue;
    }
    const bool waits = record->is_local() ? record->begins > mixer_.next_output_frame()
                                          : record->state.anchor.time > time;
    if (waits || record->paused) continue;
    const std::optional<Location> location = location_of(*record);
    const double asked = record->own_volume ? record->own_volume->at(next_output_time())
                                            : record->state.timeline().volume().at(time);
    const float volume = static_cast<float>(asked) * record->muffle_gain() *
                         (stop && stop->time < time ? ratio(stop->end() - time, stop->fade) : 1);
    const protocol::Traits& traits = record->state.traits;
    for (const EffectLayer& layer : record->layers()) {
      if (!layer.asset->is_loaded()) continue;
      merged_loops_.add(
          *layer.asset, traits.bus,
          {volume * layer.shaped.volume, std::min(record->cutoff(), layer.shaped.cutoff),
           record->reverb(), time_scale_of(*record) * traits.speed.value(), location});
    }
    const bool is_heard = volume > 0 && (!location || location->gain > 0);
    note_fate(*record, is_heard ? Fate::heard : Fate::inaudible);
  }
  merged_loops_.play();
}

}  // namespace earshot

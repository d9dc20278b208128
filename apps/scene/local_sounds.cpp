#include "scene/local_sounds.hpp"

#include <algorithm>

namespace earshot::apps {

std::uint64_t LocalSounds::play(PlayerId player, PlayOrder order, SoundFacts facts) {
  advance();
  order.time = now_;
  order.number = ++count_;
  const SoundOptions& options = order.options;
  sounds_[count_] = {.player = player,
                     .facts = std::move(facts),
                     .begins = now_ + options.delay,
                     .position = static_cast<double>(options.offset.count()),
                     .pitch = {options.pitch, options.pitch}};
  if (const auto at = options.on && !options.at ? server_.place_of(*options.on) : std::nullopt) {
    Followed& followed = followed_[*options.on];
    if (followed.by.empty()) followed.at = at;
    // A client that has just connected has missed the earlier positions.
    followed.by.insert(player);
    send_(player, EntityOrder{now_, *options.on, Move<Vec3>{*at, *at, now_, now_ + Time{1}}});
  }
  send_(player, order);
  return count_;
}

void LocalSounds::steer(PlayerId player, SteerOrder order) {
  advance();
  order.time = now_;
  send_(player, order);
  const auto known = sounds_.find(order.number);
  if (known == sounds_.end()) return;
  Sound& sound = known->second;
  if (order.pitch) sound.pitch = sound.pitch.then(*order.pitch, now_, order.over);
  if (order.position) sound.position = static_cast<double>(order.position->count());
  if (order.stop_fade) sound.stops = std::min(sound.stops, now_ + *order.stop_fade);
  sound.paused = order.paused.value_or(sound.paused);
}

void LocalSounds::stop_all(PlayerId player, Bus bus, Time fade) {
  send_(player, StopAllOrder{now_, bus, fade});
  for (auto& [number, sound] : sounds_) {
    if (sound.player == player && std::ranges::count(sound.facts.buses, bus) > 0)
      sound.stops = std::min(sound.stops, now_ + fade);
  }
}

void LocalSounds::set_parameters(PlayerId player, std::optional<EntityId> entity,
                                 std::vector<Parameter> parameters) {
  send_(player, ParametersOrder{now_, entity, std::move(parameters)});
}

void LocalSounds::set_time_scale(std::optional<PlayerId> player, float scale) {
  advance();
  scales_[player] = scale;
}

bool LocalSounds::is_playing(std::uint64_t number) {
  advance();
  const auto known = sounds_.find(number);
  return known != sounds_.end() && now_ < known->second.stops;
}

float LocalSounds::scale_of(std::optional<PlayerId> player) const {
  const auto known = scales_.find(player);
  return known != scales_.end() ? known->second : 1;
}

void LocalSounds::advance() {
  const Time since = std::exchange(advanced_to_, now_);
  if (since >= now_) return;
  for (auto& [number, sound] : sounds_) {
    const Time from = std::max(since, sound.begins);
    if (sound.paused || from >= now_) continue;
    const Time bend = std::clamp(sound.pitch.arrive, from, now_);
    const auto played = [&pitch = sound.pitch](Time first, Time last) {
      return static_cast<double>((last - first).count()) * (pitch.at(first) + pitch.at(last)) / 2;
    };
    const float scale = sound.facts.is_in_world ? scale_of({}) * scale_of(sound.player) : 1;
    sound.position += scale * (played(from, bend) + played(bend, now_));
  }
  std::erase_if(sounds_, [this](const auto& each) {
    const Sound& sound = each.second;
    return now_ >= sound.stops ||
           (sound.facts.length &&
            sound.position >= static_cast<double>(sound.facts.length->count()));
  });
}

void LocalSounds::follow_entities() {
  constexpr float speed_of_sound = 343;
  const Time since = std::exchange(followed_to_, now_);
  for (auto& [entity, followed] : followed_) {
    const std::optional<Vec3> at = server_.place_of(entity);
    const std::optional<Vec3> before = std::exchange(followed.at, at);
    if (at == before) continue;
    EntityOrder order{now_, entity};
    if (at && before && length(*at - *before) < speed_of_sound * Seconds{now_ - since}.count()) {
      order = {since, entity, Move<Vec3>{*before, *at, since, now_}};
    } else if (at) {
      order.place = {*at, *at, now_, now_};
    }
    for (const PlayerId player : followed.by) send_(player, order);
  }
  std::erase_if(followed_, [](const auto& each) { return !each.second.at; });
}

void LocalSounds::forget(PlayerId player) {
  std::erase_if(sounds_, [player](const auto& each) { return each.second.player == player; });
  for (auto& [entity, followed] : followed_) followed.by.erase(player);
  scales_.erase(player);
}

}  // namespace earshot::apps

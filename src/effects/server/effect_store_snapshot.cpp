// Saves and restores the world's effects.

#include "effects/server/effect_store.hpp"

namespace earshot {
namespace {

/// The path from `now` on, with its times counted from `now`.
std::optional<Glide> from_now(std::optional<Glide> path, Time now) {
  if (!path) return path;
  if (path->arrive <= now) return Glide::resting(path->to, Time{0});
  return Glide{path->from, path->to, path->depart - now, path->arrive - now};
}

std::optional<Glide> starting_at(std::optional<Glide> path, Time now) {
  if (!path) return path;
  return Glide{path->from, path->to, path->depart + now, path->arrive + now};
}

}  // namespace

EffectStore::Snapshot EffectStore::snapshot(Time now) {
  Snapshot saved{.last_generation = effects_.last_generation(), .time_scale = time_scale_};
  const Time world_now = paused_since_.value_or(now);
  entities_->for_each([&](EntityId id, const Entities::Entity& entity) {
    if (entity.is_described())
      saved.entities.push_back(
          {id, from_now(entity.path, world_now), entity.owner, entity.instance});
  });
  std::ranges::sort(saved.entities, {}, &Snapshot::Entity::id);

  effects_.for_each([&](SoundId id, Effect effect) {
    if (statuses_[id.slot].phase == Phase::over) return;
    const Time own_now = effect.begun ? effect.held_since.value_or(now) : Time{0};
    effect.anchor_at(own_now);
    effect.anchor.time -= own_now;
    if (effect.stop) effect.stop->time -= own_now;
    effect.path = effect.requests.place
                      ? Glide::resting(*effect.requests.place, Time{0})
                      : from_now(effect.path, effect.follows_entity ? world_now : now);
    saved.effects.emplace_back(id, std::move(effect));
  });
  return saved;
}

void EffectStore::restore(Snapshot saved, Time now) {
  EffectStore fresh{*entities_, rules_};
  *entities_ = {};
  fresh.pause_wanted_ = pause_wanted_;
  fresh.buses_ = buses_;
  fresh.time_scale_ = saved.time_scale;
  fresh.effects_.count_on_from(effects_, saved.last_generation);
  *this = std::move(fresh);

  for (const Snapshot::Entity& entity : saved.entities)
    entities_->restore(entity.id, starting_at(entity.path, now), entity.owner, entity.instance);
  for (auto& [id, effect] : saved.effects) {
    if (effect.stop) effect.stop->time += now;
    effect.path = starting_at(effect.path, now);
    effects_.append_as(id, std::move(effect));
    register_effect(id);
  }
}

}  // namespace earshot

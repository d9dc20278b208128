#include "effects/server/effects_server.hpp"

#include <fmt/format.h>

namespace earshot {

void EffectsServer::connect(ConnectedPlayer& player) {
  if (player.slot >= views_.size()) views_.resize(player.slot + 1);
  views_[player.slot] = std::make_unique<EffectsView>(player, *this);
}

void EffectsServer::update(std::optional<Time> before, bool is_save) {
  const Time now = world.now();
  table.set_time(now);
  store.update(before.value_or(now), now);
  note_sounds_with_no_place();
  end_predictions();
  events_.begin_tick(is_save, now != before);
}

void EffectsServer::note_sounds_with_no_place() {
  for (const std::uint32_t slot : store.just_begun()) {
    const Effect& effect = store.effect(slot);
    if (!store.status(slot).awaits_place() || table[effect.index].waited_for_place) continue;
    // A player hears their own entity's sounds without a position.
    bool is_missed = false;
    world.players.for_each(
        [&](const ConnectedPlayer& player) { is_missed |= player.entity != effect.entity; });
    if (is_missed) table.note_no_position(effect.index, effect.entity.value_or(EntityId{}));
  }
}

/// A client that predicted a sound may never have been sent it, and so has no stop for it.
void EffectsServer::end_predictions() {
  for (const SoundId id : store.just_ended()) {
    const Effect& effect = store.effect(id.slot);
    if (!effect.predicted || !effect.stop || (!effect.traits.loops() && effect.began < world.now()))
      continue;
    if (ConnectedPlayer* player = world.players.find(effect.predicted->player))
      view(*player).outbox().add_cancellation({effect.predicted->key, /*has_ended=*/true});
  }
}

void EffectsServer::tell_verdicts() {
  for (const Verdict& verdict : std::exchange(verdicts, {})) world.options.on_verdict(verdict);
}

void EffectsServer::tell_ends() {
  if (world.options.on_sound_ended)
    std::ranges::for_each(store.just_ended(), std::ref(world.options.on_sound_ended));
}

void EffectsServer::set_precached(SoundIndex index, bool precached) {
  if (!table.holds(index) || !table.set_precached(index, precached)) return;
  world.players.for_each(
      [&](const ConnectedPlayer& player) { view(player).note_precache_change(index); });
}

std::optional<PlayerId> EffectsServer::owner_of(EntityId id) {
  const Entities::Entity* const entity = world.entities.find(id);
  return entity != nullptr ? entity->owner : std::nullopt;
}

Audience EffectsServer::resolve(const SoundOptions& sound) {
  if (sound.on && sound.to.kind == Audience::Kind::owner) {
    const std::optional<PlayerId> owner = owner_of(*sound.on);
    return owner ? Audience::only(*owner) : Audience{Audience::Kind::only};
  }
  Audience audience = sound.to;
  std::ranges::sort(audience.players);
  return audience;
}

InstanceId EffectsServer::usual_instance(const SoundOptions& sound) {
  if (!sound.at || sound.unplaced) return every_instance;
  ConnectedPlayer* const predictor =
      sound.predicted ? world.players.find(sound.predicted->player) : nullptr;
  return predictor != nullptr ? predictor->instance : InstanceId{};
}

Effect EffectsServer::make_effect(SoundIndex index, const SoundOptions& sound,
                                  const protocol::SoundRequest& request) {
  table.note_play(index, request.traits);
  const std::optional<Time> known = table[index].length;
  const Time length = known.value_or(request.anchor.position + table.unknown_length());
  const bool is_named = sound.to.kind != Audience::Kind::all_but;
  return {.index = index,
          .traits = request.traits,
          .anchor = request.anchor,
          .length = std::max(length, Time{1}),  // One that ended in its own tick would not be sent.
          .length_is_assumed = !known,
          .audience = resolve(sound),
          .cone = request.cone,
          .predicted = sound.predicted,
          .instance = sound.instance.value_or(is_named ? every_instance : usual_instance(sound)),
          .in_entitys_instance = sound.on && !sound.instance && !is_named,
          .entity = sound.on,
          .channel = sound.channel,
          .follows_entity = sound.on && !sound.at && !sound.unplaced,
          .requests = {.place = request.at}};
}

Result<SoundId> EffectsServer::play(SoundIndex index, const SoundOptions& options) {
  if (!table.holds(index)) return fail(Errc::bad_argument, "the sound table has no such index");
  auto request = protocol::SoundRequest::from(options, world.space);
  if (store.count() >= world.options.max_sounds) {
    request =
        fail(Errc::over_limit, fmt::format("{} sounds are playing, which is the server's limit",
                                           world.options.max_sounds));
  }
  if (request) return store.add(make_effect(index, options, *request));
  return fail(request.error().code,
              fmt::format("{}: {}", table[index].name.text(), request.error().message));
}

void EffectsServer::raise_event(EntityId entity, SnapshotSound event) {
  if (!table.holds(event.sound)) return;
  table.note_play(event.sound, {});
  const Entities::Entity* const known = world.entities.find(entity);
  events_.raise(entity,
                {event, owner_of(entity), known != nullptr ? known->instance : InstanceId{}});
}

SnapshotSound EffectsServer::event_for(const ConnectedPlayer* viewer, EntityId entity,
                                       bool selected) {
  const SnapshotEvents::Event* const event = events_.read(entity);
  if (event == nullptr || viewer == nullptr) return {};
  const SnapshotSound sound = event->sound;
  if (sound.event == EntityEvent::none ||
      (sound.event == EntityEvent::acknowledgement && !selected) ||
      (sound.event == EntityEvent::owner_only && event->owner != viewer->id) ||
      !is_heard_in(event->instance, viewer->instance)) {
    return {};
  }
  view(*viewer).outbox().add_name(sound.sound);
  return sound;
}

EffectsSave EffectsServer::save() {
  EffectsSave saved{.store = store.snapshot(world.now())};
  std::map<SoundIndex, SoundIndex> places;
  for (auto& [id, effect] : saved.store.effects) {
    const auto [place, is_new] =
        places.try_emplace(effect.index, static_cast<SoundIndex>(saved.names.size()));
    if (is_new) saved.names.push_back(table[effect.index].name.text());
    effect.index = place->second;
  }
  return saved;
}

Result<void> EffectsServer::prepare(EffectsSave& saved) {
  // Sounds that ended a moment before the save kept their slots, so there may be gaps.
  const auto& effects = saved.store.effects;
  if (effects.size() > world.options.max_sounds ||
      (!effects.empty() && effects.back().first.slot / 4 > world.options.max_sounds)) {
    return fail(Errc::over_limit,
                "the save cannot be restored: it is from a server with a higher max_sounds");
  }
  std::vector<SoundIndex> indices;
  for (const std::string& name : saved.names) {
    const auto index = table.index(name);
    if (!index) return fail(index.error());
    indices.push_back(*index);
  }
  for (auto& [id, effect] : saved.store.effects) {
    effect.index = indices[static_cast<std::size_t>(effect.index)];
    table.note_play(effect.index, effect.traits);
  }
  return {};
}

void EffectsServer::restore(EffectsSave saved) {
  world.players.for_each([&](const ConnectedPlayer& player) { view(player).clear(world.now()); });
  store.restore(std::move(saved.store), world.now());
  events_.clear();
}

}  // namespace earshot

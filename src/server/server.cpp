#include "earshot/server.hpp"

#include <fmt/format.h>

#include <map>

#include "server/performance_hub.hpp"
#include "server/players.hpp"
#include "server/save.hpp"
#include "server/snapshot_events.hpp"

namespace earshot {

using protocol::to_duration;

class Server::Impl : public Realm {
 public:
  Impl(ServerOptions chosen, SpaceConverter converter, PerformanceRanges ranges)
      : Realm{std::move(chosen), converter}, performances{*this, ranges} {}

  void update(Time host_time, bool is_save = false) {
    const std::optional<Time> before = clock.now();
    clock.advance(host_time);
    const Time time = now();
    outlet.tick = clock.tick();
    table.set_time(time);
    if (has_instances) move_bodies_to_instances();
    world.update(before.value_or(time), time);
    note_sounds_with_no_place();
    end_predictions();
    soundtracks.update(time, [this](PlayerId id, const protocol::MusicCommand& command) {
      players.find(id)->send(command);
    });
    events.begin_tick(is_save, time != before);
    performances.update(time);

    std::vector<PlayerId> offenders;
    players.for_each_nearby_in_turn([&](PlayerId id, RemotePlayer& player) {
      player.update(time);
      if (player.offence()) offenders.push_back(id);
    });
    for (const PlayerId id : offenders) drop_if_at_fault(id);
    tell_verdicts();
    if (options.on_sound_ended)
      std::ranges::for_each(world.just_ended(), std::ref(options.on_sound_ended));
    if (guard.take_first_refusal() && options.on_problem)
      options.on_problem(CallGuard::refusal().value());
  }

  [[nodiscard]] Time now() const { return clock.now().value_or(Time{0}); }

  /// A player's entity may have been removed and placed again, which forgets its instance.
  void move_bodies_to_instances() {
    players.for_each([](RemotePlayer& player) {
      if (player.effects().instance() != InstanceId{}) player.effects().move_entity_to_instance();
    });
  }

  void note_sounds_with_no_place() {
    for (const std::uint32_t slot : world.just_begun()) {
      const Effect& effect = world.effect(slot);
      if (!world.status(slot).awaits_place || table[effect.index].waited_for_place) continue;
      // A player hears their own entity's sounds with no place.
      bool is_missed = false;
      players.for_each(
          [&](RemotePlayer& player) { is_missed |= player.effects().entity() != effect.entity; });
      if (is_missed) table.note_no_place(effect.index, effect.entity.value_or(EntityId{}));
    }
  }

  /// A client that predicted a sound may never have been sent it, and so has no stop for it.
  void end_predictions() {
    for (const SoundId id : world.just_ended()) {
      const Effect& effect = world.effect(id.slot);
      if (!effect.predicted || !effect.stop || (!effect.traits.loops() && effect.began < now()))
        continue;
      if (RemotePlayer* player = players.find(effect.predicted->player))
        player->effects().news().add_cancellation({effect.predicted->key, /*has_ended=*/true});
    }
  }

  [[nodiscard]] std::vector<std::uint8_t> save(Time host_time) {
    update(host_time, /*is_save=*/true);
    Save saved{.world = world.snapshot(now()), .soundtracks = soundtracks.snapshot()};
    std::map<SoundIndex, SoundIndex> places;
    for (auto& [id, effect] : saved.world.effects) {
      const auto [place, is_new] =
          places.try_emplace(effect.index, static_cast<SoundIndex>(saved.names.size()));
      if (is_new) saved.names.push_back(table[effect.index].name.text());
      effect.index = place->second;
    }
    return write_save(saved);
  }

  [[nodiscard]] Result<void> restore(Save saved, Time host_time) {
    // Sounds that ended a moment before the save kept their slots, so there may be gaps.
    const auto& effects = saved.world.effects;
    if (effects.size() > options.max_sounds ||
        (!effects.empty() && effects.back().first.slot / 4 > options.max_sounds)) {
      return fail(Errc::over_limit,
                  "the save cannot be restored: it is from a server with a higher max_sounds");
    }
    std::vector<SoundIndex> indices;
    for (const std::string& name : saved.names) {
      const auto index = table.index(name);
      if (!index) return fail(index.error());
      indices.push_back(*index);
    }
    for (auto& [id, effect] : saved.world.effects) {
      effect.index = indices[static_cast<std::size_t>(effect.index)];
      table.note_play(effect.index, effect.traits);
    }

    clock.advance(host_time);
    players.for_each([&](RemotePlayer& player) { player.effects().clear(now()); });
    world.restore(std::move(saved.world), now());
    soundtracks.restore(std::move(saved.soundtracks));
    events.clear();
    update(host_time);
    return {};
  }

  void remove(PlayerId id, Departure departure) {
    if (const RemotePlayer* player = players.find(id))
      soundtracks.disconnect(id, departure == Departure::cut_off ? player->stats().delay : Time{0});
    performances.disconnect(id);
    players.erase(id);
  }

  void drop_if_at_fault(PlayerId id) {
    const RemotePlayer* const player = players.find(id);
    const std::optional<Error> offence = player != nullptr ? player->offence() : std::nullopt;
    if (!offence) return;
    remove(id, Departure::cut_off);
    if (!options.on_player_dropped) return;
    options.on_player_dropped(
        id, {offence->code, fmt::format("player {} was dropped: {}", static_cast<std::uint64_t>(id),
                                        offence->message)});
  }

  void tell_verdicts() {
    for (const Verdict& verdict : std::exchange(verdicts, {})) options.on_verdict(verdict);
  }

  void set_precached(SoundIndex index, bool precached) {
    if (!table.holds(index) || !table.set_precached(index, precached)) return;
    players.for_each([&](RemotePlayer& player) { player.note_precache_change(index); });
  }

  [[nodiscard]] std::optional<PlayerId> owner_of(EntityId id) {
    const Entities::Entity* const entity = world.entities().find(id);
    return entity != nullptr ? entity->owner : std::nullopt;
  }

  [[nodiscard]] Audience resolve(const SoundOptions& sound) {
    if (sound.on && sound.to.kind == Audience::Kind::owner) {
      const std::optional<PlayerId> owner = owner_of(*sound.on);
      return owner ? Audience::only(*owner) : Audience{Audience::Kind::only};
    }
    Audience audience = sound.to;
    std::ranges::sort(audience.players);
    return audience;
  }

  [[nodiscard]] InstanceId usual_instance(const SoundOptions& sound) {
    if (!sound.at || sound.unplaced) return every_instance;
    RemotePlayer* const predictor =
        sound.predicted ? players.find(sound.predicted->player) : nullptr;
    return predictor != nullptr ? predictor->effects().instance() : InstanceId{};
  }

  [[nodiscard]] Effect make_effect(SoundIndex index, const SoundOptions& sound,
                                   const protocol::SoundRequest& request) {
    table.note_play(index, request.traits);
    const std::optional<Time> known = table[index].length;
    const Time length = known.value_or(request.anchor.position + table.unknown_length());
    const bool is_named = sound.to.kind != Audience::Kind::all_but;
    return {
        .index = index,
        .traits = request.traits,
        .anchor = request.anchor,
        .length = std::max(length, Time{1}),  // One that ended in its own tick would not be sent.
        .length_is_assumed = !known,
        .audience = resolve(sound),
        .cone = request.cone,
        .predicted = sound.predicted,
        .through_walls = sound.through_walls,
        .instance = sound.instance.value_or(is_named ? every_instance : usual_instance(sound)),
        .in_entitys_instance = sound.on && !sound.instance && !is_named,
        .entity = sound.on,
        .channel = sound.channel,
        .follows_entity = sound.on && !sound.at && !sound.unplaced,
        .requests = {.place = request.at}};
  }

  Players players;
  PerformanceHub performances;
  SnapshotEvents events;
};

Result<Server> Server::create(ServerOptions options) {
  if (!options.send) return fail(Errc::bad_argument, "ServerOptions::send is not set");
  if (!std::isfinite(options.max_bytes_per_second))
    return fail(Errc::bad_argument, "ServerOptions::max_bytes_per_second is not a finite number");
  const auto space = SpaceConverter::create(options.space);
  if (!space) return fail(space.error());
  return PerformanceRanges::of(options.performances, *space).map([&](PerformanceRanges ranges) {
    return Server{std::make_unique<Impl>(std::move(options), *space, ranges)};
  });
}

Server::Server(std::unique_ptr<Impl> impl) : impl_{std::move(impl)} {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

void Server::update(Time now) {
  if (impl_->guard.refuses_step()) return;
  const auto step = impl_->guard.begin_step();
  impl_->update(now);
}

Result<void> Server::receive(PlayerId player, Packet packet, Time now) {
  if (impl_->guard.refuses_step()) return CallGuard::refusal();
  const auto step = impl_->guard.begin_step();
  RemotePlayer* const sender = impl_->players.find(player);
  if (sender == nullptr) return fail(Errc::disconnected, "a packet came from no known player");
  now = impl_->clock.arrival(now);
  auto taken = sender->receive(packet, now).and_then([&](const protocol::ClientPacket& read) {
    return impl_->performances.take(player, read, now);
  });
  if (!taken) impl_->drop_if_at_fault(player);
  impl_->tell_verdicts();
  return taken;
}

Result<void> Server::add_player(PlayerId player, Vec3 at) {
  if (impl_->guard.refuses()) return CallGuard::refusal();
  const bool is_finite = impl_->space.place(at).has_value();
  if (!is_finite || !impl_->players.add(player, *impl_)) {
    return fail(Errc::bad_argument,
                fmt::format("player {} {}", static_cast<std::uint64_t>(player),
                            is_finite ? "is connected already" : "is not at a finite place"));
  }
  place_player(player, at);
  impl_->soundtracks.connect(player);
  impl_->performances.connect(player, *impl_->players.find(player));
  return {};
}

void Server::remove_player(PlayerId player, Departure departure) {
  if (impl_->guard.refuses()) return;
  impl_->remove(player, departure);
}

void Server::place_player(PlayerId player, Vec3 at) {
  if (impl_->guard.refuses()) return;
  RemotePlayer* const found = impl_->players.find(player);
  if (const auto place = impl_->space.place(at); place && found != nullptr)
    found->effects().set_place(*place);
}

void Server::set_player_entity(PlayerId player, std::optional<EntityId> entity) {
  if (impl_->guard.refuses()) return;
  if (RemotePlayer* found = impl_->players.find(player)) found->effects().set_entity(entity);
}

void Server::set_environment(PlayerId player, const Environment& environment) {
  if (impl_->guard.refuses()) return;
  if (!std::isfinite(environment.level + environment.decay_seconds + environment.brightness +
                     environment.size_metres))
    return;
  if (RemotePlayer* found = impl_->players.find(player))
    found->set_environment(protocol::EnvironmentSet::from(environment));
}

void Server::set_max_rate(PlayerId player, double bytes_per_second) {
  if (impl_->guard.refuses()) return;
  RemotePlayer* const found = impl_->players.find(player);
  if (found != nullptr && std::isfinite(bytes_per_second))
    found->connection().rate().set_cap(bytes_per_second);
}

void Server::set_instance(PlayerId player, InstanceId instance) {
  performances().set_instance(player, instance);
}

void Server::set_instance(EntityId entity, InstanceId instance) {
  if (impl_->guard.refuses()) return;
  impl_->world.set_instance(entity, instance);
}

void Server::set_instance(SoundId sound, InstanceId instance) {
  if (impl_->guard.refuses()) return;
  if (auto* requests = impl_->world.requests(sound)) requests->instance = instance;
}

std::optional<PlayerStats> Server::stats(PlayerId player) const {
  const RemotePlayer* const found = impl_->players.find(player);
  return found != nullptr ? std::optional{found->stats()} : std::nullopt;
}

std::optional<Vec3> Server::place_of(PlayerId player) const {
  RemotePlayer* const found = impl_->players.find(player);
  if (found == nullptr) return std::nullopt;
  return impl_->space.host_place(found->effects().place());
}

std::optional<Vec3> Server::place_of(EntityId entity) const {
  const Entities::Entity* const found = impl_->world.entities().find(entity);
  const auto place = found != nullptr ? found->place(impl_->now()) : std::nullopt;
  return place ? std::optional{impl_->space.host_place(*place)} : std::nullopt;
}

void Server::place_entity(EntityId entity, Vec3 at) {
  if (impl_->guard.refuses()) return;
  if (const auto place = impl_->space.place(at)) impl_->world.entities().place(entity, *place);
}

void Server::glide_entity(EntityId entity, Vec3 to, Time duration) {
  if (impl_->guard.refuses()) return;
  if (const auto place = impl_->space.place(to))
    impl_->world.entities().glide(entity, *place, to_duration(duration));
}

void Server::remove_entity(EntityId entity) {
  if (impl_->guard.refuses()) return;
  impl_->world.remove_entity(entity);
}

void Server::set_owner(EntityId entity, std::optional<PlayerId> owner) {
  if (impl_->guard.refuses()) return;
  Entities& entities = impl_->world.entities();
  if (owner || entities.find(entity) != nullptr) entities[entity].owner = owner;
}

void Server::raise_event(EntityId entity, SnapshotSound event) {
  if (impl_->guard.refuses()) return;
  if (!impl_->table.holds(event.sound)) return;
  impl_->table.note_play(event.sound, {});
  const Entities::Entity* const known = impl_->world.entities().find(entity);
  impl_->events.raise(
      entity, {event, impl_->owner_of(entity), known != nullptr ? known->instance : InstanceId{}});
}

SnapshotSound Server::event_for(PlayerId player, EntityId entity, bool selected) {
  const SnapshotEvents::Event* const event =
      impl_->guard.refuses() ? nullptr : impl_->events.read(entity);
  if (event == nullptr) return {};
  const SnapshotSound sound = event->sound;
  RemotePlayer* const viewer = impl_->players.find(player);
  if (viewer == nullptr || sound.event == EntityEvent::none ||
      (sound.event == EntityEvent::acknowledgement && !selected) ||
      (sound.event == EntityEvent::owner_only && event->owner != player) ||
      (event->instance != every_instance && event->instance != viewer->effects().instance())) {
    return {};
  }
  viewer->effects().news().add_name(sound.sound);
  return sound;
}

Result<SoundIndex> Server::index(std::string_view name) {
  if (impl_->guard.refuses()) return CallGuard::refusal();
  return impl_->table.index(name);
}

Result<SoundIndex> Server::precache(std::string_view name) {
  auto found = index(name);
  if (found) impl_->set_precached(*found, true);
  return found;
}

void Server::unload(SoundIndex index) {
  if (impl_->guard.refuses()) return;
  impl_->set_precached(index, false);
}

Result<SoundIndex> Server::set_length(std::string_view name, Time length) {
  auto found = index(name);
  if (found) impl_->table.set_length(*found, to_duration(length));
  return found;
}

Result<SoundId> Server::play(std::string_view name, const SoundOptions& options) {
  return index(name).and_then([&](SoundIndex found) { return play(found, options); });
}

Result<SoundId> Server::play(SoundIndex index, const SoundOptions& options) {
  if (impl_->guard.refuses()) return CallGuard::refusal();
  if (!impl_->table.holds(index))
    return fail(Errc::bad_argument, "the sound table has no such index");
  auto request = protocol::SoundRequest::from(options, impl_->space);
  if (impl_->world.count() >= impl_->options.max_sounds) {
    request =
        fail(Errc::over_limit, fmt::format("{} sounds are playing, which is the server's limit",
                                           impl_->options.max_sounds));
  }
  if (request) return impl_->world.add(impl_->make_effect(index, options, *request));
  return fail(request.error().code,
              fmt::format("{}: {}", impl_->table[index].name.text(), request.error().message));
}

void Server::stop(SoundId sound, Time fade) {
  if (impl_->guard.refuses()) return;
  impl_->world.stop(sound, to_duration(fade));
}

void Server::set_volume(SoundId sound, float volume) {
  if (impl_->guard.refuses()) return;
  if (!std::isfinite(volume)) return;
  if (auto* requests = impl_->world.requests(sound)) requests->volume = protocol::to_volume(volume);
}

void Server::set_pitch(SoundId sound, float pitch) {
  if (impl_->guard.refuses()) return;
  if (!std::isfinite(pitch)) return;
  if (auto* requests = impl_->world.requests(sound)) requests->pitch = protocol::Pitch{pitch};
}

void Server::set_position(SoundId sound, Vec3 at) {
  if (impl_->guard.refuses()) return;
  const Effect* const effect = impl_->world.find(sound);
  const auto place = impl_->space.place(at);
  if (effect == nullptr || !place || effect->follows_entity ||
      !(effect->path || effect->requests.place))
    return;
  if (auto* requests = impl_->world.requests(sound)) requests->place = place;
}

void Server::set_direction(SoundId sound, Vec3 direction) {
  if (impl_->guard.refuses()) return;
  const auto unit = protocol::Direction::of(impl_->space.direction(direction));
  if (auto* requests = unit ? impl_->world.requests(sound) : nullptr) requests->direction = unit;
}

bool Server::is_playing(SoundId sound) const { return impl_->world.is_playing(sound); }

std::optional<Reach> Server::reach_of(SoundId sound) const {
  const Effect* const effect = impl_->world.find(sound);
  if (effect == nullptr || !effect->path || !is_playing(sound)) return std::nullopt;
  const float units = impl_->options.space.units_per_metre;
  return Reach{impl_->space.host_place(effect->path->at(impl_->now())),
               effect->traits.min_distance.value() * units, effect->traits.range.value() * units};
}

void Server::cancel(Prediction prediction) {
  if (impl_->guard.refuses()) return;
  if (RemotePlayer* found = impl_->players.find(prediction.player))
    found->effects().news().add_cancellation({prediction.key});
}

Soundtrack Server::soundtrack() { return Soundtrack{impl_->soundtracks}; }

Performances Server::performances() { return Performances{impl_->performances}; }

std::vector<std::uint8_t> Server::save(Time now) {
  if (impl_->guard.refuses_step()) return {};
  const auto step = impl_->guard.begin_step();
  return impl_->save(now);
}

Result<void> Server::restore(std::span<const std::uint8_t> save, Time now) {
  if (impl_->guard.refuses_step()) return CallGuard::refusal();
  const auto step = impl_->guard.begin_step();
  return read_save(save).and_then(
      [&](Save saved) { return impl_->restore(std::move(saved), now); });
}

void Server::set_paused(bool paused) {
  if (impl_->guard.refuses()) return;
  impl_->world.set_paused(paused);
}

}  // namespace earshot

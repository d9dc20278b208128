#include "earshot/server.hpp"

#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "server/performance_hub.hpp"
#include "server/players.hpp"
#include "server/save.hpp"

namespace earshot {

using protocol::to_duration;

class Server::Impl : public Realm {
 public:
  Impl(ServerOptions chosen, SpaceConverter converter, PerformanceRanges ranges)
      : Realm{std::move(chosen), converter}, performances{*this, ranges} {}

  void update(Time time) {
    time = no_earlier(time);
    world.update(now.value_or(time), time);
    soundtracks.update(time, [this](PlayerId id, const protocol::MusicCommand& command) {
      players.find(id)->send(command);
    });
    now = time;
    events = std::exchange(next_events, {});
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
  }

  [[nodiscard]] Time no_earlier(Time time) const {
    return std::clamp(time, now.value_or(-protocol::latest_time), protocol::latest_time);
  }

  [[nodiscard]] std::vector<std::uint8_t> save(Time time) {
    update(time);
    Save saved{.world = world.snapshot(no_earlier(time)), .soundtracks = soundtracks.snapshot()};
    std::map<SoundIndex, SoundIndex> places;
    for (auto& [id, effect] : saved.world.effects) {
      const auto [place, is_new] =
          places.try_emplace(effect.index, static_cast<SoundIndex>(saved.names.size()));
      if (is_new) saved.names.push_back(table[effect.index].name.text());
      effect.index = place->second;
    }
    return write_save(saved);
  }

  [[nodiscard]] Result<void> restore(Save saved, Time time) {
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

    time = no_earlier(time);
    players.for_each([&](RemotePlayer& player) { player.effects().clear(time); });
    world.restore(std::move(saved.world), time);
    soundtracks.restore(std::move(saved.soundtracks));
    next_events.clear();
    update(time);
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

  [[nodiscard]] Effect make_effect(SoundIndex index, const SoundOptions& sound,
                                   const protocol::SoundRequest& request) {
    table.note_play(index, request.traits);
    const Time length =
        table[index].length.value_or(request.anchor.position + to_duration(options.unknown_length));
    return {
        .index = index,
        .traits = request.traits,
        .anchor = request.anchor,
        .length = std::max(length, Time{1}),  // One that ended in its own tick would not be sent.
        .audience = resolve(sound),
        .cone = request.cone,
        .predicted = sound.predicted,
        .through_walls = sound.through_walls,
        .entity = sound.on,
        .channel = sound.channel,
        .follows_entity = sound.on && !sound.at && !sound.unplaced,
        .requests = {.place = request.at}};
  }

  struct Event {
    SnapshotSound sound;
    std::optional<PlayerId> owner;  // Kept, because an entity is often removed as it dies.
  };

  Players players;
  PerformanceHub performances;
  std::unordered_map<EntityId, Event> events, next_events;
  std::optional<Time> now;
};

Result<Server> Server::create(ServerOptions options) {
  if (!options.send) return fail(Errc::bad_argument, "ServerOptions::send is not set");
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

void Server::update(Time now) { impl_->update(now); }

Result<void> Server::receive(PlayerId player, Packet packet, Time now) {
  RemotePlayer* const sender = impl_->players.find(player);
  if (sender == nullptr) return fail(Errc::disconnected, "a packet came from no known player");
  now = protocol::to_moment(now);
  auto taken = sender->receive(packet, now).and_then([&](const protocol::ClientPacket& read) {
    return impl_->performances.take(player, read, now);
  });
  if (!taken) impl_->drop_if_at_fault(player);
  impl_->tell_verdicts();
  return taken;
}

Result<void> Server::add_player(PlayerId player, Vec3 at) {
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
  impl_->remove(player, departure);
}

void Server::place_player(PlayerId player, Vec3 at) {
  RemotePlayer* const found = impl_->players.find(player);
  if (const auto place = impl_->space.place(at); place && found != nullptr)
    found->effects().set_place(*place);
}

void Server::set_player_entity(PlayerId player, std::optional<EntityId> entity) {
  if (RemotePlayer* found = impl_->players.find(player)) found->effects().set_entity(entity);
}

void Server::set_environment(PlayerId player, const Environment& environment) {
  if (!std::isfinite(environment.level + environment.decay_seconds + environment.brightness +
                     environment.size_metres))
    return;
  if (RemotePlayer* found = impl_->players.find(player))
    found->set_environment(protocol::EnvironmentSet::from(environment));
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
  const auto place = found != nullptr ? found->place(impl_->now.value_or(Time{0})) : std::nullopt;
  return place ? std::optional{impl_->space.host_place(*place)} : std::nullopt;
}

void Server::place_entity(EntityId entity, Vec3 at) {
  if (const auto place = impl_->space.place(at)) impl_->world.entities().place(entity, *place);
}

void Server::glide_entity(EntityId entity, Vec3 to, Time duration) {
  if (const auto place = impl_->space.place(to))
    impl_->world.entities().glide(entity, *place, to_duration(duration));
}

void Server::remove_entity(EntityId entity) { impl_->world.remove_entity(entity); }

void Server::set_owner(EntityId entity, std::optional<PlayerId> owner) {
  Entities& entities = impl_->world.entities();
  if (owner || entities.find(entity) != nullptr) entities[entity].owner = owner;
}

void Server::raise_event(EntityId entity, SnapshotSound event) {
  if (!impl_->table.holds(event.sound)) return;
  impl_->table.note_play(event.sound, {});
  impl_->next_events[entity] = {event, impl_->owner_of(entity)};
}

SnapshotSound Server::event_for(PlayerId player, EntityId entity, bool selected) {
  const auto found = impl_->events.find(entity);
  if (found == impl_->events.end()) return {};
  const auto& [sound, owner] = found->second;
  RemotePlayer* const viewer = impl_->players.find(player);
  if (viewer == nullptr || sound.event == EntityEvent::none ||
      (sound.event == EntityEvent::acknowledgement && !selected) ||
      (sound.event == EntityEvent::owner_only && owner != player)) {
    return {};
  }
  viewer->effects().news().add_name(sound.sound);
  return sound;
}

Result<SoundIndex> Server::index(std::string_view name) { return impl_->table.index(name); }

Result<SoundIndex> Server::precache(std::string_view name) {
  auto found = index(name);
  if (found) impl_->set_precached(*found, true);
  return found;
}

void Server::unload(SoundIndex index) { impl_->set_precached(index, false); }

Result<SoundIndex> Server::set_length(std::string_view name, Time length) {
  auto found = index(name);
  if (found) impl_->table.set_length(*found, to_duration(length));
  return found;
}

Result<SoundId> Server::play(std::string_view name, const SoundOptions& options) {
  return index(name).and_then([&](SoundIndex found) { return play(found, options); });
}

Result<SoundId> Server::play(SoundIndex index, const SoundOptions& options) {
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

void Server::stop(SoundId sound, Time fade) { impl_->world.stop(sound, to_duration(fade)); }

void Server::set_volume(SoundId sound, float volume) {
  if (!std::isfinite(volume)) return;
  if (auto* requests = impl_->world.requests(sound)) requests->volume = protocol::to_volume(volume);
}

void Server::set_pitch(SoundId sound, float pitch) {
  if (!std::isfinite(pitch)) return;
  if (auto* requests = impl_->world.requests(sound)) requests->pitch = protocol::Pitch{pitch};
}

void Server::set_position(SoundId sound, Vec3 at) {
  const Effect* const effect = impl_->world.find(sound);
  const auto place = impl_->space.place(at);
  if (effect == nullptr || !place || effect->follows_entity ||
      !(effect->path || effect->requests.place))
    return;
  if (auto* requests = impl_->world.requests(sound)) requests->place = place;
}

void Server::set_direction(SoundId sound, Vec3 direction) {
  const auto unit = protocol::Direction::of(impl_->space.direction(direction));
  if (auto* requests = unit ? impl_->world.requests(sound) : nullptr) requests->direction = unit;
}

bool Server::is_playing(SoundId sound) const { return impl_->world.is_playing(sound); }

std::optional<Reach> Server::reach_of(SoundId sound) const {
  const Effect* const effect = impl_->world.find(sound);
  if (effect == nullptr || !effect->path || !is_playing(sound)) return std::nullopt;
  const float units = impl_->options.space.units_per_metre;
  return Reach{impl_->space.host_place(effect->path->at(impl_->now.value_or(Time{0}))),
               effect->traits.min_distance.value() * units, effect->traits.range.value() * units};
}

void Server::cancel(Prediction prediction) {
  if (RemotePlayer* found = impl_->players.find(prediction.player))
    found->effects().news().add_cancellation(prediction.key);
}

Soundtrack Server::soundtrack() { return Soundtrack{impl_->soundtracks}; }

Performances Server::performances() { return Performances{impl_->performances}; }

std::vector<std::uint8_t> Server::save(Time now) { return impl_->save(now); }

Result<void> Server::restore(std::span<const std::uint8_t> save, Time now) {
  return read_save(save).and_then(
      [&](Save saved) { return impl_->restore(std::move(saved), now); });
}

void Server::set_paused(bool paused) { impl_->world.set_paused(paused); }

}  // namespace earshot

#include "earshot/server.hpp"

#include <fmt/format.h>

#include <map>

#include "server/effects_view.hpp"

namespace earshot {

class Server::Impl {
 public:
  struct Player {
    Player(PlayerId id, Connection::Outlet& outlet, Vec3 place)
        : at{place}, connection{id, outlet} {}

    Vec3 at;
    std::size_t precached = 0;  // How many of the table's precached names were sent.
    EffectsView effects;
    Connection connection;
  };

  Impl(ServerOptions chosen, SpaceConverter converter)
      : options{std::move(chosen)},
        space{converter},
        outlet{options.send},
        table{options.mounts, options.on_problem},
        world{options.replicate_entities} {}

  void update(Time time) {
    time = std::clamp(time, now.value_or(-protocol::latest_time), protocol::latest_time);
    world.update(now.value_or(time), time);
    now = time;
    for (auto& [id, player] : players) {
      send_precached(id, player);
      player.effects.refresh(world, id, player.at, time);
      player.connection.begin_tick(time);
      player.effects.send(world, table, player.connection, time);
      player.connection.end_tick();
    }
  }

  void send_precached(PlayerId id, Player& player) const {
    const std::vector<SoundIndex>& all = table.precached();
    while (player.precached < all.size()) {
      protocol::PrecachePacket packet;
      for (std::size_t size = 0; player.precached < all.size(); ++player.precached) {
        const std::string& name = table[all[player.precached]].name.text();
        size += protocol::precache_entry_size(name);
        if (size > protocol::precache_capacity) break;
        packet.entries.push_back({all[player.precached], name});
      }
      WireWriter wire;
      options.send(id, Delivery::reliable, protocol::write_packet(wire, packet));
    }
  }

  [[nodiscard]] Player* find(PlayerId id) {
    const auto found = players.find(id);
    return found == players.end() ? nullptr : &found->second;
  }

  ServerOptions options;
  SpaceConverter space;
  Connection::Outlet outlet;
  SoundTable table;
  WorldEffects world;
  std::map<PlayerId, Player> players;
  std::optional<Time> now;
};

Result<Server> Server::create(ServerOptions options) {
  if (!options.send) return fail(Errc::bad_argument, "ServerOptions::send is not set");
  return SpaceConverter::create(options.space).map([&](SpaceConverter space) {
    return Server{std::make_unique<Impl>(std::move(options), space)};
  });
}

Server::Server(std::unique_ptr<Impl> impl) : impl_{std::move(impl)} {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

void Server::update(Time now) { impl_->update(now); }

Result<void> Server::receive(PlayerId player, Packet packet, Time now) {
  Impl::Player* const sender = impl_->find(player);
  if (sender == nullptr) return fail(Errc::bad_argument, "a packet came from no known player");
  return protocol::read_report(packet).and_then([&](const protocol::Report& report) {
    return sender->connection.take(report,
                                   std::clamp(now, -protocol::latest_time, protocol::latest_time));
  });
}

Result<void> Server::add_player(PlayerId player, Vec3 at) {
  const auto place = impl_->space.place(at);
  if (place && impl_->players.try_emplace(player, player, impl_->outlet, *place).second) return {};
  return fail(Errc::bad_argument,
              fmt::format("player {} {}", static_cast<std::uint64_t>(player),
                          place ? "is connected already" : "is not at a finite place"));
}

void Server::remove_player(PlayerId player) { impl_->players.erase(player); }

void Server::place_player(PlayerId player, Vec3 at) {
  if (Impl::Player* found = impl_->find(player))
    found->at = impl_->space.place(at).value_or(found->at);
}

void Server::place_entity(EntityId entity, Vec3 at) {
  if (const auto place = impl_->space.place(at)) impl_->world.entities().place(entity, *place);
}

void Server::glide_entity(EntityId entity, Vec3 to, Time duration) {
  if (const auto place = impl_->space.place(to)) {
    impl_->world.entities().glide(entity, *place, to_duration(duration));
  }
}

void Server::remove_entity(EntityId entity) { impl_->world.remove_entity(entity); }

Result<SoundIndex> Server::index(std::string_view name) { return impl_->table.index(name); }

Result<SoundIndex> Server::precache(std::string_view name) {
  auto found = index(name);
  if (found) impl_->table.precache(*found);
  return found;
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
  SoundTable& table = impl_->table;
  if (!table.holds(index)) return fail(Errc::bad_argument, "the sound table has no such index");
  auto effect = make_effect(options, impl_->space);
  if (impl_->world.count() >= impl_->options.max_sounds) {
    effect =
        fail(Errc::over_limit, fmt::format("{} sounds are playing, which is the server's limit",
                                           impl_->options.max_sounds));
  }
  if (!effect) {
    return fail(effect.error().code,
                fmt::format("{}: {}", table[index].name.text(), effect.error().message));
  }
  table.note_play(index, effect->traits);
  effect->index = index;
  // A sound too short to outlast its own tick must still be sent.
  effect->length =
      std::max(table[index].length.value_or(effect->anchor.position +
                                            to_duration(impl_->options.unknown_length)),
               Time{1});
  return impl_->world.add(std::move(*effect));
}

void Server::stop(SoundId sound, Time fade) { impl_->world.stop(sound, to_duration(fade)); }

void Server::set_volume(SoundId sound, float volume) {
  if (!std::isfinite(volume)) return;
  if (auto* requests = impl_->world.requests(sound)) requests->volume = to_volume(volume);
}

void Server::set_pitch(SoundId sound, float pitch) {
  if (!std::isfinite(pitch)) return;
  if (auto* requests = impl_->world.requests(sound)) requests->pitch = protocol::Pitch{pitch};
}

void Server::set_position(SoundId sound, Vec3 at) {
  const Effect* const effect = impl_->world.find(sound);
  const auto place = impl_->space.place(at);
  if (effect == nullptr || !place || effect->entity || !(effect->path || effect->requests.place))
    return;
  if (auto* requests = impl_->world.requests(sound)) requests->place = place;
}

bool Server::is_playing(SoundId sound) const { return impl_->world.is_playing(sound); }

void Server::set_paused(bool paused) { impl_->world.set_paused(paused); }

}  // namespace earshot

#include "world/world.hpp"

namespace earshot {

World::World(ServerOptions chosen, SpaceConverter converter)
    : options{std::move(chosen)}, space{converter} {
  options.send = guard.refusing_calls(std::move(options.send));
  options.hearing = guard.refusing_calls(std::move(options.hearing));
  options.on_problem = guard.refusing_calls(std::move(options.on_problem));
  connections.send = options.send;
}

void World::advance(Time host_time) {
  clock.advance(host_time);
  connections.tick = clock.tick();
  // A player's entity may have been removed and placed again, which resets its instance.
  if (has_instances_)
    players.for_each([this](const auto& player) { move_body_to_instance(player); });
}

void World::move_body_to_instance(const ConnectedPlayer& player) {
  if (player.entity && player.instance != InstanceId{})
    entities.set_instance(*player.entity, player.instance);
}

void World::set_entity(ConnectedPlayer& player, std::optional<EntityId> entity) {
  player.entity = entity;
  move_body_to_instance(player);
}

void World::set_instance(ConnectedPlayer& player, InstanceId instance) {
  if (std::exchange(player.instance, instance) == instance) return;
  has_instances_ = true;
  if (player.entity) entities.set_instance(*player.entity, instance);
}

std::optional<protocol::Muffle> World::occlusion(const ConnectedPlayer& player, Vec3 emitter,
                                                 protocol::Muffle otherwise) const {
  if (!options.hearing) return protocol::Muffle{};
  const Hearing hearing =
      options.hearing(player.id, space.host_position(player.at), space.host_position(emitter));
  if (!hearing.audible) return std::nullopt;
  if (std::isnan(hearing.volume) || std::isnan(hearing.cutoff)) return otherwise;
  return protocol::Muffle::from(hearing.volume, hearing.cutoff);
}

}  // namespace earshot

#include "world/world.hpp"

namespace earshot {
namespace {

OcclusionTest take_occlusion_test(ServerOptions& options) {
  if (!options.hearing) return std::move(options.occlusion);
  return [hear = std::move(options.hearing)](std::span<HearingQuery> queries) {
    for (HearingQuery& query : queries) query.answer = hear(query.player, query.listener, query.at);
  };
}

}  // namespace

std::optional<protocol::Muffle> to_muffle(const std::optional<Hearing>& answer,
                                          protocol::Muffle otherwise) {
  if (!answer) return otherwise;
  if (!answer->audible) return std::nullopt;
  return protocol::Muffle::from(answer->volume, answer->cutoff);
}

World::World(ServerOptions chosen, SpaceConverter converter)
    : options{std::move(chosen)},
      space{converter},
      occlusion{guard.refusing_calls(take_occlusion_test(options)), space} {
  options.send = guard.refusing_calls(std::move(options.send));
  options.on_problem = guard.refusing_calls(std::move(options.on_problem));
  connections.send = options.send;
}

void World::advance(Time host_time) {
  clock.advance(host_time);
  connections.tick = clock.tick();
  // A player's entity may have been removed and placed again, which resets its instance.
  if (has_instances_)
    players.for_each([this](const auto& player) { move_bodies_to_instance(player); });
}

void World::move_bodies_to_instance(const ConnectedPlayer& player) {
  if (player.instance == InstanceId{}) return;
  for (const EntityId id : player.entities.all()) entities.set_instance(id, player.instance);
}

void World::set_entities(ConnectedPlayer& player, const OwnEntities& own) {
  if (std::exchange(player.entities, own) != own) ++player.entities_revision;
  move_bodies_to_instance(player);
}

void World::set_instance(ConnectedPlayer& player, InstanceId instance) {
  if (std::exchange(player.instance, instance) == instance) return;
  has_instances_ = true;
  for (const EntityId id : player.entities.all()) entities.set_instance(id, instance);
}

}  // namespace earshot

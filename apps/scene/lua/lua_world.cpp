// The scene language's players, entities, walls and rules.

#include <fmt/ranges.h>

#include <algorithm>

#include "earshot/enet.hpp"
#include "scene/lua/lua_call.hpp"

namespace earshot::apps {
namespace {

constexpr std::size_t most_players = 1000;
constexpr int most_entities = 250'000;

PlaybackRules& rules_to_set(const Call& call, std::string_view function) {
  call.expect_opening(function);
  return call.stage.rules();
}

Time read_link_delay(const Value& milliseconds) {
  const double most = Seconds{LinkOrder::longest_delay}.count() * 1000;
  return std::chrono::round<Time>(Seconds{milliseconds.number(0, most) / 1000});
}

InstanceId read_players_instance(const Value& value) {
  return static_cast<InstanceId>(value.integer(0, INT32_MAX));
}

int limits(lua_State* lua) {
  const Call call{lua};
  call.expect_arguments(1);
  const Value options = call.argument(1, "the options of limits");
  options.expect_options({"voices", "per_sound"});
  PlaybackRules& rules = rules_to_set(call, "limits");
  if (const auto value = options["voices"])
    rules.voices = value->integer(1, PlaybackRules::most_voices);
  if (const auto value = options["per_sound"])
    rules.voices_per_sound = value->integer(1, INT32_MAX);
  return 0;
}

int join(lua_State* lua) {
  const Call call{lua};
  call.expect_arguments(2);
  const std::string name = call.argument(1, "the player's name").plain_text(max_player_name);
  const Value options = call.argument(2, "the options of join");
  options.expect_options({"at", "latency", "race", "instance"});

  const auto& actors = call.stage.actors();
  const auto known = std::ranges::find(actors, name, &Actor::name);
  if (known != actors.end() && known->pose.present)
    raise(lua, fmt::format("{} has joined already", name));
  if (known == actors.end() && actors.size() == most_players) {
    raise(lua, fmt::format("a scene may have at most {} players", most_players));
  }
  std::optional<Time> latency;
  if (const auto value = options["latency"]) latency = read_link_delay(*value);
  warcraft3::Race race = Actor{}.race;
  if (const auto value = options["race"]) {
    const auto named = warcraft3::race_named(value->text());
    if (!named) value->refuse(fmt::format("one of {}", fmt::join(warcraft3::race_names, ", ")));
    race = *named;
  }
  const auto at = options["at"];
  const auto instance = options["instance"];
  const PlayerId id = call.stage.join(name, at ? at->place() : Vec3{}, latency, race).id;
  if (instance) call.stage.set_instance(id, read_players_instance(*instance));
  return call.push_object(PlayerObject{id});
}

int entity(lua_State* lua) {
  const Call call{lua};
  call.expect_arguments(1);
  const Value options = call.argument(1, "the options of entity");
  options.expect_options({"at", "owner", "instance"});
  if (++call.scene.entities > most_entities) {
    raise(lua, fmt::format("a scene may have at most {} entities at once", most_entities));
  }
  const auto at = options["at"];
  const EntityId id = call.stage.add_entity(at ? at->place() : Vec3{});
  if (const auto value = options["owner"]) {
    const auto* owner = value->as<PlayerObject>();
    if (owner == nullptr) value->refuse("a player");
    call.stage.server().set_owner(id, owner->id);
  }
  if (const auto value = options["instance"])
    call.stage.server().set_instance(id, read_instance(*value));
  return call.push_object(EntityObject{id});
}

int doppler(lua_State* lua) {
  const Call call{lua};
  call.expect_arguments(1);
  rules_to_set(call, "doppler").doppler =
      call.argument(1, "the strength of the Doppler effect").amount(0, 10);
  return 0;
}

int wall(lua_State* lua) {
  const Call call{lua};
  call.expect_arguments(1);
  const Value options = call.argument(1, "the options of wall");
  options.expect_options({"from", "to", "volume", "cutoff"});
  const auto from = options["from"];
  const auto to = options["to"];
  if (!from || !to) raise(lua, "a wall needs 'from' and 'to'");
  if (call.stage.walls().size() == Walls::most)
    raise(lua, fmt::format("a scene may have at most {} walls", Walls::most));
  Hearing hearing{.volume = 0.5F, .cutoff = 1000};
  if (const auto value = options["volume"]) hearing.volume = value->amount(0, 1);
  if (const auto value = options["cutoff"]) hearing.cutoff = value->amount(40, 20'000);
  hearing.audible = hearing.volume > 0;
  return call.push_object(
      WallObject{call.stage.walls().add({from->place(), to->place(), hearing})});
}

int remove_wall(lua_State* lua) {
  const Call call{lua};
  call.stage.walls().remove(call.self<WallObject>().id);
  return 0;
}

int environment(lua_State* lua) {
  const Call call{lua};
  const Actor& actor = call.actor(call.self<PlayerObject>());
  call.expect_arguments(3);
  const Value name = call.argument(2, "the environment");
  const Value options = call.argument(3, "the options of environment");
  options.expect_options({"cutoff"});
  std::vector<std::string_view> names;
  for (auto [known, preset] : environments::by_name) {
    names.push_back(known);
    if (known != name.text()) continue;
    if (const auto value = options["cutoff"]) preset.cutoff = value->amount(50, 20'000);
    call.stage.set_environment(actor.id, preset);
    return 0;
  }
  name.refuse(fmt::format("one of {}", fmt::join(names, ", ")));
}

int move_player(lua_State* lua) {
  const Call call{lua};
  const Actor& actor = call.actor(call.self<PlayerObject>());
  call.expect_arguments(3);
  call.stage.move(actor.id, call.argument(2, "the place to move to").place(),
                  call.optional_seconds(3));
  return 0;
}

template <Move<float> Pose::* Angle>
int turn(lua_State* lua) {
  const Call call{lua};
  const Actor& actor = call.actor(call.self<PlayerObject>());
  call.expect_arguments(3);
  call.stage.turn(actor.id, Angle, call.argument(2, "the angle in degrees").amount(-1e7F, 1e7F),
                  call.optional_seconds(3));
  return 0;
}

int link(lua_State* lua) {
  const Call call{lua};
  const Actor& actor = call.actor(call.self<PlayerObject>());
  call.expect_arguments(2);
  const Value options = call.argument(2, "the options of link");
  options.expect_options({"latency", "jitter", "loss", "duplicates", "bytes_per_second"});
  LinkOrder order;
  if (const auto value = options["latency"]) order.latency = read_link_delay(*value);
  if (const auto value = options["jitter"]) order.jitter = read_link_delay(*value);
  if (const auto value = options["loss"]) order.loss = value->number(0, 1);
  if (const auto value = options["duplicates"]) order.duplication = value->number(0, 1);
  if (const auto value = options["bytes_per_second"])
    order.bytes_per_second = value->number(0, 1e12);
  call.stage.order(actor.id, order);
  return 0;
}

int stall(lua_State* lua) {
  const Call call{lua};
  const Actor& actor = call.actor(call.self<PlayerObject>());
  call.expect_arguments(2);
  const Seconds length{
      call.argument(2, "the time in seconds").number(0, Seconds{StallOrder::longest}.count())};
  call.stage.order(actor.id, StallOrder{std::chrono::round<Time>(length)});
  return 0;
}

int max_rate(lua_State* lua) {
  const Call call{lua};
  const Actor& actor = call.actor(call.self<PlayerObject>());
  call.expect_arguments(2);
  call.stage.set_max_rate(actor.id, call.argument(2, "the bytes a second").number(0, 1e12));
  return 0;
}

int player_instance(lua_State* lua) {
  const Call call{lua};
  const Actor& actor = call.actor(call.self<PlayerObject>());
  call.expect_arguments(2);
  call.stage.set_instance(actor.id, read_players_instance(call.argument(2, "the instance")));
  return 0;
}

int entity_instance(lua_State* lua) {
  const Call call{lua};
  const EntityId id = call.entity(call.self<EntityObject>());
  call.expect_arguments(2);
  call.stage.server().set_instance(id, read_instance(call.argument(2, "the instance")));
  return 0;
}

int leave(lua_State* lua) {
  const Call call{lua};
  call.stage.leave(call.actor(call.self<PlayerObject>()).id);
  return 0;
}

int move_entity(lua_State* lua) {
  const Call call{lua};
  const EntityId id = call.entity(call.self<EntityObject>());
  call.expect_arguments(3);
  call.stage.server().glide_entity(id, call.argument(2, "the place to move to").place(),
                                   call.optional_seconds(3));
  return 0;
}

int remove_entity(lua_State* lua) {
  const Call call{lua};
  auto& object = call.self<EntityObject>();
  call.stage.remove_entity(call.entity(object));
  object.removed = true;
  --call.scene.entities;
  return 0;
}

}  // namespace

InstanceId read_instance(const Value& value) {
  if (value.is("all")) return every_instance;
  if (!value.is_number()) value.refuse("a number or \"all\"");
  return read_players_instance(value);
}

void add_world_functions(lua_State* lua) {
  add_type<PlayerObject>(lua, {{"move", move_player},
                               {"face", turn<&Pose::facing>},
                               {"tilt", turn<&Pose::tilt>},
                               {"roll", turn<&Pose::roll>},
                               {"environment", environment},
                               {"link", link},
                               {"stall", stall},
                               {"max_rate", max_rate},
                               {"instance", player_instance},
                               {"leave", leave}});
  add_type<EntityObject>(
      lua, {{"move", move_entity}, {"instance", entity_instance}, {"remove", remove_entity}});
  add_type<WallObject>(lua, {{"remove", remove_wall}});
  add_functions(lua, {{"limits", limits},
                      {"doppler", doppler},
                      {"join", join},
                      {"entity", entity},
                      {"wall", wall}});
}

}  // namespace earshot::apps

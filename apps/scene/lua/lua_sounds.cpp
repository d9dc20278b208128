// The scene language's sounds.

#include <algorithm>

#include "scene/lua/lua_call.hpp"

namespace earshot::apps {
namespace {

constexpr Time default_stop_fade = std::chrono::seconds{2};

EntityId read_carrier(const Call& call, const Value& value) {
  if (const auto* player = value.as<PlayerObject>()) return call.actor(*player).body;
  if (const auto* object = value.as<EntityObject>()) return call.entity(*object);
  value.refuse("an entity or a player");
}

std::vector<PlayerId> read_players(const Value& value, std::string_view wanted) {
  if (const auto* player = value.as<PlayerObject>()) return {player->id};
  if (!value.is_table()) value.refuse(wanted);
  std::vector<PlayerId> players;
  value.for_each_item([&](const Value& item) {
    const auto* player = item.as<PlayerObject>();
    if (player == nullptr) item.refuse("a player");
    players.push_back(player->id);
  });
  return players;
}

Cone read_cone(const Call& call, const Value& options) {
  options.expect_options({"direction", "inner", "outer", "outer_volume"});
  const auto direction = options["direction"];
  if (!direction) raise(call.lua, "a cone needs a 'direction'");
  Cone cone{direction->place()};
  if (const auto value = options["inner"]) cone.inner_degrees = value->amount(0, 360);
  if (const auto value = options["outer"])
    cone.outer_degrees = value->amount(cone.inner_degrees, 360);
  if (const auto value = options["outer_volume"]) cone.outer_volume = value->amount(0, 1);
  return cone;
}

void read_placement(const Call& call, const Value& options, SoundOptions& sound) {
  if (const auto value = options["at"]) sound.at = value->place();
  if (const auto value = options["on"]) sound.on = read_carrier(call, *value);
  if (const auto value = options["channel"])
    sound.channel = static_cast<std::uint8_t>(value->integer(0, 255));
  if (const auto value = options["range"]) sound.range = value->amount(0.01F, 1e7F);
  if (const auto value = options["min_distance"]) sound.min_distance = value->amount(0.01F, 1e7F);
  if (const auto value = options["cone"]) sound.cone = read_cone(call, *value);
  if (const auto value = options["through_walls"]) sound.through_walls = value->boolean();
  if (const auto value = options["instance"]) sound.instance = read_instance(*value);
  if (const float range = sound.range.value_or(default_range_metres); sound.min_distance > range) {
    raise(call.lua,
          fmt::format("'min_distance' is beyond the sound's 'range', which is {}", range));
  }
}

SoundOptions read_sound_options(const Call& call, const Value& options) {
  options.expect_options({"at", "on", "channel", "to", "except", "volume", "pitch", "loop", "range",
                          "min_distance", "cone", "through_walls", "priority", "fade_in", "offset",
                          "delay", "instance", "reverb", "bus"});
  SoundOptions sound{.to = read_audience(call, options)};
  read_placement(call, options, sound);
  if (const auto value = options["volume"]) sound.volume = value->amount(0, max_volume);
  if (const auto value = options["pitch"]) sound.pitch = value->amount(min_pitch, max_pitch);
  if (const auto value = options["reverb"]) sound.reverb = value->amount(0, max_reverb);
  if (const auto value = options["loop"]) sound.loop = value->boolean();
  if (const auto value = options["priority"])
    sound.priority = static_cast<std::int16_t>(value->integer(INT16_MIN, INT16_MAX));
  if (const auto value = options["fade_in"]) sound.fade_in = value->seconds();
  if (const auto value = options["offset"]) sound.offset = value->seconds();
  if (const auto value = options["delay"]) sound.delay = value->seconds();
  if (const auto value = options["bus"]) sound.bus = read_sounds_bus(call, *value);
  return sound;
}

/// A name that no file can have costs one sound, as a missing file does. Other errors are mistakes.
void handle(const Call& call, const Error& error) {
  if (error.code != Errc::bad_name) raise(call.lua, error.message);
  call.stage.report(error);
}

int sound(lua_State* lua) {
  const Call call{lua};
  call.expect_arguments(2);
  const std::string name = call.argument(1, "the sound's file name").text();
  const SoundOptions options = read_sound_options(call, call.argument(2, "the options of sound"));
  const auto played = call.stage.server().play(name, options);
  if (!played) handle(call, played.error());
  return call.push_object(
      SoundObject{played.value_or(SoundId{}), options.at.has_value(), options.cone.has_value()});
}

int precache(lua_State* lua) {
  const Call call{lua};
  call.expect_arguments(1);
  const auto index = call.stage.server().precache(call.argument(1, "the sound's file name").text());
  if (!index) handle(call, index.error());
  return 0;
}

int stop(lua_State* lua) {
  const Call call{lua};
  const SoundId id = call.self<SoundObject>().id;
  call.expect_arguments(2);
  const Value options = call.argument(2, "the options of stop");
  options.expect_options({"fade"});
  Time fade{0};
  if (const auto value = options["fade"]) {
    fade = !value->is_boolean() ? value->seconds() : value->boolean() ? default_stop_fade : Time{0};
  }
  call.stage.server().stop(id, fade);
  return 0;
}

int set(lua_State* lua) {
  const Call call{lua};
  const auto [id, has_point, has_cone] = call.self<SoundObject>();
  call.expect_arguments(2);
  const Value options = call.argument(2, "the options of set");
  options.expect_options({"volume", "pitch", "over", "at", "jump", "direction"});
  if (options["at"] && !has_point)
    raise(lua, "only a sound that was started 'at' a place can be moved");
  if (options["direction"] && !has_cone) raise(lua, "only a sound with a 'cone' has a direction");
  const auto duration = options["over"];
  const auto jump = options["jump"];
  if (duration && !options["volume"] && !options["pitch"])
    raise(lua, "'over' needs a 'volume' or a 'pitch' to move to");
  if (jump && !options["at"]) raise(lua, "'jump' needs an 'at' to jump to");
  const Time over = duration ? duration->seconds() : Time{0};
  Server& server = call.stage.server();
  if (const auto value = options["volume"])
    server.set_volume(id, value->amount(0, max_volume), over);
  if (const auto value = options["pitch"])
    server.set_pitch(id, value->amount(min_pitch, max_pitch), over);
  if (const auto value = options["at"]; value && jump && jump->boolean()) {
    server.jump_sound(id, value->place());
  } else if (value) {
    server.set_position(id, value->place());
  }
  if (const auto value = options["direction"]) server.set_direction(id, value->place());
  return 0;
}

int is_playing(lua_State* lua) {
  const Call call{lua};
  lua_pushboolean(lua, call.stage.server().is_playing(call.self<SoundObject>().id) ? 1 : 0);
  return 1;
}

}  // namespace

Audience read_audience(const Call& call, const Value& options) {
  const auto to = options["to"];
  const auto except = options["except"];
  if (to && except) raise(call.lua, "give 'to' or 'except', not both");
  if (except)
    return {Audience::Kind::all_but, read_players(*except, "a player or a list of players")};
  if (!to) return Audience::everyone();
  return to->is("owner")
             ? Audience::owner()
             : Audience::only(read_players(*to, "a player, a list of players or \"owner\""));
}

void add_sound_functions(lua_State* lua) {
  add_type<SoundObject>(lua, {{"stop", stop}, {"set", set}, {"is_playing", is_playing}});
  add_functions(lua, {{"sound", sound}, {"precache", precache}});
}

}  // namespace earshot::apps

// The scene language. docs/scenes.md describes it.

#include "scene/lua_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scene/lua_arguments.hpp"
#include "scene/sandbox.hpp"

namespace earshot::cli {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::int64_t work_per_call = 500;
constexpr std::size_t most_players = 1000;
constexpr std::size_t longest_player_name = 64;
constexpr int most_entities = 250'000;
constexpr Time default_stop_fade = std::chrono::seconds{2};

class LuaScene final : public Script {
 public:
  LuaScene(Stage& on, const std::filesystem::path& path) : stage{on}, sandbox{path, this} {}

  Result<std::optional<Time>> resume() override {
    return sandbox.resume().map([this](bool waits) {
      return waits ? std::optional{std::chrono::round<Time>(waited)} : std::nullopt;
    });
  }
  [[nodiscard]] std::int64_t work_done() const override { return sandbox.work_done(); }

  Stage& stage;
  Seconds waited{0};  // Summed before rounding, so that three thirds make a second.
  int entities = 0;
  Sandbox sandbox;
};

struct PlayerObject {
  static constexpr const char* type_name = "player";
  PlayerId id;
};
struct EntityObject {
  static constexpr const char* type_name = "entity";
  EntityId id;
  bool removed = false;
};
struct SoundObject {
  static constexpr const char* type_name = "sound";
  SoundId id;
};

/// One call from the script.
class Call {
 public:
  explicit Call(lua_State* state)
      : lua{state}, scene{*static_cast<LuaScene*>(Sandbox::of(state).owner())}, stage{scene.stage} {
    scene.sandbox.charge(lua, work_per_call);
  }

  /// Fails if the script passed more than `count` arguments.
  void takes(int count) const {
    if (lua_gettop(lua) > count) raise(lua, "too many arguments");
    lua_settop(lua, count);
  }
  [[nodiscard]] Value argument(int index, const char* name) const { return {lua, index, name}; }
  [[nodiscard]] Time optional_seconds(int index) const {
    const Value value = argument(index, "the time in seconds");
    return value.is_given() ? value.seconds() : Time{0};
  }

  template <class Object>
  [[nodiscard]] Object& self() const {
    if (auto* object = argument(1, "").as<Object>()) return *object;
    raise(lua, fmt::format("call a method with a colon, as in {}:method()", Object::type_name));
  }
  [[nodiscard]] const Actor& actor(const PlayerObject& player) const {
    const Actor& found = stage.actors()[static_cast<std::size_t>(player.id)];
    if (!found.present) raise(lua, fmt::format("{} has left", found.name));
    return found;
  }
  [[nodiscard]] EntityId entity(const EntityObject& object) const {
    if (object.removed) raise(lua, "the entity has been removed");
    return object.id;
  }

  template <class Object>
  [[nodiscard]] int give(const Object& object) const {
    new (lua_newuserdatauv(lua, sizeof(Object), 0)) Object{object};
    luaL_setmetatable(lua, Object::type_name);
    return 1;
  }

  lua_State* lua;
  LuaScene& scene;
  Stage& stage;
};

int limits(lua_State* lua) {
  const Call call{lua};
  call.takes(1);
  const Value options = call.argument(1, "the options of limits");
  options.expect_options({"voices", "per_sound"});
  if (!call.stage.actors().empty() || call.stage.now() > Time{0}) {
    raise(lua, "limits must come before the first join and the first wait");
  }
  PlaybackRules& rules = call.stage.rules();
  if (const auto value = options["voices"])
    rules.voices = value->integer(1, PlaybackRules::most_voices);
  if (const auto value = options["per_sound"])
    rules.voices_per_sound = value->integer(1, INT32_MAX);
  return 0;
}

int join(lua_State* lua) {
  const Call call{lua};
  call.takes(2);
  const Value name_value = call.argument(1, "the player's name");
  const std::string name = name_value.text();
  if (name.empty() || name.size() > longest_player_name || printable(name) != name) {
    name_value.refuse(fmt::format("1 to {} bytes of plain text", longest_player_name));
  }
  const Value options = call.argument(2, "the options of join");
  options.expect_options({"at", "latency"});

  const auto& actors = call.stage.actors();
  const auto known = std::ranges::find(actors, name, &Actor::name);
  if (known != actors.end() && known->present)
    raise(lua, fmt::format("{} has joined already", name));
  if (known == actors.end() && actors.size() == most_players) {
    raise(lua, fmt::format("a scene may have at most {} players", most_players));
  }
  std::optional<Time> latency;
  if (const auto value = options["latency"])
    latency = std::chrono::round<Time>(Seconds{value->number(0, 10'000) / 1000});
  const auto at = options["at"];
  return call.give(PlayerObject{call.stage.join(name, at ? at->place() : Vec3{}, latency).id});
}

int entity(lua_State* lua) {
  const Call call{lua};
  call.takes(1);
  const Value options = call.argument(1, "the options of entity");
  options.expect_options({"at"});
  if (++call.scene.entities > most_entities) {
    raise(lua, fmt::format("a scene may have at most {} entities at once", most_entities));
  }
  const auto at = options["at"];
  return call.give(EntityObject{call.stage.add_entity(at ? at->place() : Vec3{})});
}

EntityId read_carrier(const Call& call, const Value& value) {
  if (const auto* player = value.as<PlayerObject>()) return call.actor(*player).body;
  if (const auto* object = value.as<EntityObject>()) return call.entity(*object);
  value.refuse("an entity or a player");
}

Audience read_audience(const Value& value) {
  if (const auto* player = value.as<PlayerObject>()) return Audience::only(player->id);
  value.refuse("a player");
}

SoundOptions read_sound_options(const Call& call, const Value& options) {
  options.expect_options({"at", "on", "to", "volume", "pitch", "loop", "range", "min_distance",
                          "priority", "fade_in", "offset", "delay"});
  SoundOptions sound;
  if (const auto value = options["at"]) sound.at = value->place();
  if (const auto value = options["on"]) sound.on = read_carrier(call, *value);
  if (const auto value = options["to"]) sound.to = read_audience(*value);
  if (const auto value = options["volume"]) sound.volume = value->amount(0, max_volume);
  if (const auto value = options["pitch"]) sound.pitch = value->amount(min_pitch, max_pitch);
  if (const auto value = options["loop"]) sound.loop = value->boolean();
  if (const auto value = options["range"]) sound.range = value->amount(0.01F, 1e7F);
  if (const auto value = options["min_distance"]) sound.min_distance = value->amount(0.01F, 1e7F);
  if (const auto value = options["priority"])
    sound.priority = static_cast<std::int16_t>(value->integer(INT16_MIN, INT16_MAX));
  if (const auto value = options["fade_in"]) sound.fade_in = value->seconds();
  if (const auto value = options["offset"]) sound.offset = value->seconds();
  if (const auto value = options["delay"]) sound.delay = value->seconds();
  return sound;
}

/// A name that no file can have costs one sound, as a missing file does. Other errors are mistakes.
void handle(const Call& call, const Error& error) {
  if (error.code != Errc::bad_name) raise(call.lua, error.message);
  call.stage.hooks().on_problem(
      {error.code, printable(call.scene.sandbox.where(call.lua)) + error.message});
}

int sound(lua_State* lua) {
  const Call call{lua};
  call.takes(2);
  const std::string name = call.argument(1, "the sound's file name").text();
  const auto played = call.stage.server().play(
      name, read_sound_options(call, call.argument(2, "the options of sound")));
  if (!played) handle(call, played.error());
  return call.give(SoundObject{played.value_or(SoundId{})});
}

int precache(lua_State* lua) {
  const Call call{lua};
  call.takes(1);
  const auto index = call.stage.server().precache(call.argument(1, "the sound's file name").text());
  if (!index) handle(call, index.error());
  return 0;
}

int wait(lua_State* lua) {
  const Call call{lua};
  call.takes(1);
  const Time duration = call.argument(1, "the time to wait, in seconds,").seconds();
  if (lua_isyieldable(lua) == 0)
    raise(lua, "wait cannot be called from a library function's callback");
  call.scene.waited += Seconds{lua_tonumber(lua, 1)};
  call.scene.sandbox.credit(duration);
  return lua_yield(lua, 0);
}

int now(lua_State* lua) {
  lua_pushnumber(lua, Seconds{Call{lua}.stage.now()}.count());
  return 1;
}

int print(lua_State* lua) {
  const Call call{lua};
  std::string line;
  for (int index = 1, count = lua_gettop(lua); index <= count; ++index, lua_pop(lua, 1)) {
    std::size_t size = 0;
    const char* const text = luaL_tolstring(lua, index, &size);
    call.scene.sandbox.charge(lua, static_cast<std::int64_t>(size) * 20);
    if (index > 1) line += '\t';
    line += printable({text, size});
  }
  call.stage.hooks().print(line);
  return 0;
}

int move_player(lua_State* lua) {
  const Call call{lua};
  const Actor& actor = call.actor(call.self<PlayerObject>());
  call.takes(3);
  call.stage.move(actor.id, call.argument(2, "the place to move to").place(),
                  call.optional_seconds(3));
  return 0;
}

int face(lua_State* lua) {
  const Call call{lua};
  const Actor& actor = call.actor(call.self<PlayerObject>());
  call.takes(3);
  call.stage.face(actor.id, call.argument(2, "the angle in degrees").amount(-1e7F, 1e7F),
                  call.optional_seconds(3));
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
  call.takes(3);
  call.stage.server().glide_entity(id, call.argument(2, "the place to move to").place(),
                                   call.optional_seconds(3));
  return 0;
}

int remove_entity(lua_State* lua) {
  const Call call{lua};
  auto& object = call.self<EntityObject>();
  call.stage.server().remove_entity(call.entity(object));
  object.removed = true;
  --call.scene.entities;
  return 0;
}

int stop(lua_State* lua) {
  const Call call{lua};
  const SoundId id = call.self<SoundObject>().id;
  call.takes(2);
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
  const SoundId id = call.self<SoundObject>().id;
  call.takes(2);
  const Value options = call.argument(2, "the options of set");
  options.expect_options({"volume", "pitch", "at"});
  Server& server = call.stage.server();
  if (const auto value = options["volume"]) server.set_volume(id, value->amount(0, max_volume));
  if (const auto value = options["pitch"])
    server.set_pitch(id, value->amount(min_pitch, max_pitch));
  if (const auto value = options["at"]) server.set_position(id, value->place());
  return 0;
}

int is_playing(lua_State* lua) {
  const Call call{lua};
  lua_pushboolean(lua, call.stage.server().is_playing(call.self<SoundObject>().id) ? 1 : 0);
  return 1;
}

// These also order objects as the keys of `pairs`, so they do not show addresses.
std::string name_of(const Call& call, const PlayerObject& player) {
  return "player " + call.stage.actors()[static_cast<std::size_t>(player.id)].name;
}
std::string name_of(const Call& /*call*/, const EntityObject& object) {
  return fmt::format("entity {}", static_cast<std::uint64_t>(object.id));
}
std::string name_of(const Call& /*call*/, const SoundObject& object) {
  return fmt::format("sound {}.{}", object.id.slot, object.id.generation);
}

void add_functions(lua_State* lua, std::initializer_list<luaL_Reg> functions) {
  for (const luaL_Reg& function : functions) {
    lua_pushcfunction(lua, function.func);
    lua_setfield(lua, -2, function.name);
  }
}

template <class Object>
void add_type(lua_State* lua, std::initializer_list<luaL_Reg> methods) {
  luaL_newmetatable(lua, Object::type_name);
  add_functions(lua, {{"__tostring", [](lua_State* state) {
                         const Call call{state};
                         lua_pushstring(state, name_of(call, call.self<Object>()).c_str());
                         return 1;
                       }}});
  lua_newtable(lua);
  add_functions(lua, methods);
  lua_setfield(lua, -2, "__index");
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
  lua_pop(lua, 1);
}

int add_globals(lua_State* lua) {
  add_type<PlayerObject>(lua, {{"move", move_player}, {"face", face}, {"leave", leave}});
  add_type<EntityObject>(lua, {{"move", move_entity}, {"remove", remove_entity}});
  add_type<SoundObject>(lua, {{"stop", stop}, {"set", set}, {"is_playing", is_playing}});
  lua_pushglobaltable(lua);
  add_functions(lua, {{"limits", limits},
                      {"join", join},
                      {"entity", entity},
                      {"sound", sound},
                      {"precache", precache},
                      {"wait", wait},
                      {"now", now},
                      {"print", print}});
  return 0;
}

}  // namespace

Result<std::unique_ptr<Script>> load_scene(Stage& stage, const std::filesystem::path& path,
                                           std::uint64_t seed) {
  auto scene = std::make_unique<LuaScene>(stage, path);
  if (auto loaded = scene->sandbox.load(add_globals, seed); !loaded) return fail(loaded.error());
  return scene;
}

}  // namespace earshot::cli

// A host that binds every audio native into its own Lua VM, and runs a line of script on a map:
//   example_warcraft3_lua MAP 'PlaySound("war3mapImported\\trex.mp3")' [GAME_FOLDER]

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <earshot/earshot.hpp>
#include <earshot/warcraft3.hpp>
#include <earshot/warcraft3/midi.hpp>
#include <thread>

namespace {

namespace war3 = earshot::warcraft3;

/// This host's handles are plain integers. A real one looks its units and players up here.
war3::Value argument(lua_State* lua, int index, war3::Type type) {
  if (lua_isnoneornil(lua, index)) return {};
  const auto number = static_cast<std::int32_t>(lua_tointeger(lua, index));
  const auto field = [&](int place) {
    lua_geti(lua, index, place);
    return static_cast<float>(lua_tonumber(lua, -1));
  };
  using enum war3::Type;
  switch (type) {
    case boolean:
      return lua_toboolean(lua, index) != 0;
    case real:
      return static_cast<float>(lua_tonumber(lua, index));
    case string:
      return std::string{luaL_checkstring(lua, index)};
    case sound:
      return static_cast<war3::SoundHandle>(number);
    case unit:
      return static_cast<earshot::EntityId>(number);
    case player:
      return static_cast<earshot::PlayerId>(number);
    case volumegroup:
      return static_cast<war3::VolumeGroup>(number);
    case soundtype:
      return static_cast<war3::SoundType>(number);
    case location:
      return war3::Location{field(1), field(2)};
    case rect:
      return war3::Rect{field(1), field(2), field(3), field(4)};
    default:
      return number;
  }
}

void push(lua_State* lua, const war3::Value& value) {
  std::visit(
      [lua]<class T>(const T& own) {
        if constexpr (std::is_same_v<T, bool>) {
          lua_pushboolean(lua, own);
        } else if constexpr (std::is_same_v<T, float>) {
          lua_pushnumber(lua, own);
        } else if constexpr (std::is_same_v<T, std::string>) {
          lua_pushstring(lua, own.c_str());
        } else if constexpr (std::is_scalar_v<T>) {
          lua_pushinteger(lua, static_cast<lua_Integer>(own));
        } else {
          lua_pushnil(lua);
        }
      },
      value);
}

int call_native(lua_State* lua) {
  auto& audio = *static_cast<war3::Audio*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const war3::Native& native = war3::natives()[lua_tointeger(lua, lua_upvalueindex(2))];
  std::vector<war3::Value> arguments;
  for (int index = 0; const war3::Type type : native.takes)
    arguments.push_back(argument(lua, ++index, type));
  // A real host also passes the local player, and suspends the script if `native.sleeps`.
  push(lua, audio.call(native, arguments));
  return 1;
}

void bind(lua_State* lua, war3::Audio& audio) {
  for (lua_Integer index = 0; const war3::Native& native : war3::natives()) {
    lua_pushlightuserdata(lua, &audio);
    lua_pushinteger(lua, index++);
    lua_pushcclosure(lua, call_native, 2);
    lua_setglobal(lua, std::string{native.name}.c_str());
  }
  for (const auto& [name, value] : war3::constants()) {
    push(lua, value);
    lua_setglobal(lua, std::string{name}.c_str());
  }
}

earshot::Result<void> run(const char* map, const char* script, const char* folder) {
  const auto mounts = war3::mount_game({.folder = folder, .map = map});
  if (!mounts) return earshot::fail(mounts.error());
  earshot::EngineOptions options;
  options.folders.clear();
  options.mounts = *mounts;
  options.space = war3::space;
  options.other_formats = war3::midi_decoder(*mounts);
  auto engine = earshot::Engine::open(options);
  if (!engine) return earshot::fail(engine.error());

  war3::Audio audio{engine->server(), war3::Data{*mounts}};
  audio.set_player(earshot::Engine::player, war3::Race::human);
  const std::unique_ptr<lua_State, void (*)(lua_State*)> lua{luaL_newstate(), lua_close};
  bind(lua.get(), audio);
  if (luaL_dostring(lua.get(), script))
    return earshot::fail(earshot::Errc::bad_argument, luaL_tolstring(lua.get(), -1, nullptr));

  for (int frame = 0; frame < 300; ++frame) {
    audio.update(engine->now());
    engine->update();
    std::this_thread::sleep_for(std::chrono::milliseconds{16});
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) try {
  const auto done = argc < 3
                        ? earshot::fail(earshot::Errc::bad_argument, "give a map and a line of Lua")
                        : run(argv[1], argv[2], argc > 3 ? argv[3] : "");
  if (!done) earshot::print_problem(done.error());
  return done ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}

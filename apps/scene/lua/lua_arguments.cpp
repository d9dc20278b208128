#include "scene/lua/lua_arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "earshot/result.hpp"

namespace earshot::apps {
namespace {

constexpr double longest_seconds = 365.0 * 24 * 3600;
constexpr float farthest = 1e7F;

}  // namespace

void raise(lua_State* lua, const std::string& message) {
  lua_pushlstring(lua, message.data(), message.size());
  lua_error(lua);
  std::abort();  // lua_error does not return, but is not declared so.
}

void Value::refuse(std::string_view wanted) const {
  std::string given = "nothing";
  if (lua_type(lua_, index_) == LUA_TSTRING) {
    given = fmt::format("\"{:.60}\"", lua_tostring(lua_, index_));
  } else if (lua_type(lua_, index_) == LUA_TNUMBER && std::isnan(lua_tonumber(lua_, index_))) {
    given = "NaN";
  } else if (is_table() || lua_isfunction(lua_, index_)) {
    given = fmt::format("a {}", luaL_typename(lua_, index_));
  } else if (is_given()) {
    given = luaL_tolstring(lua_, index_, nullptr);
  }
  raise(lua_, fmt::format("{} must be {}, not {}", name_, wanted, given));
}

double Value::number(double least, double most) const {
  const double value = lua_type(lua_, index_) == LUA_TNUMBER ? lua_tonumber(lua_, index_) : NAN;
  if (value >= least && value <= most) return value;
  refuse(fmt::format("a number from {:.8g} to {:.8g}", static_cast<float>(least),
                     static_cast<float>(most)));
}

int Value::integer(int least, int most) const {
  const double value = lua_type(lua_, index_) == LUA_TNUMBER ? lua_tonumber(lua_, index_) : NAN;
  if (!(value >= least && value <= most))
    refuse(fmt::format("a number from {} to {}", least, most));
  if (value != std::floor(value)) refuse("a whole number");
  return static_cast<int>(value);
}

Time Value::seconds() const {
  return std::chrono::round<Time>(std::chrono::duration<double>{number(0, longest_seconds)});
}

bool Value::boolean() const {
  if (!is_boolean()) refuse("true or false");
  return lua_toboolean(lua_, index_) != 0;
}

std::string Value::text() const {
  if (lua_type(lua_, index_) != LUA_TSTRING) refuse("a string");
  std::size_t size = 0;
  const char* const characters = lua_tolstring(lua_, index_, &size);
  return {characters, size};
}

std::string Value::plain_text(std::size_t longest) const {
  std::string name = text();
  if (name.empty() || name.size() > longest || printable(name) != name)
    refuse(fmt::format("1 to {} bytes of plain text", longest));
  return name;
}

Vec3 Value::place() const {
  if (!is_table()) refuse("a place such as {0, 5, 0}");
  if (lua_rawlen(lua_, index_) != 3)
    raise(lua_, name_ + " must hold three numbers, such as {0, 5, 0}");
  std::array<float, 3> axes{};
  for (int axis = 0; axis < 3; ++axis) {
    lua_rawgeti(lua_, index_, axis + 1);
    axes[axis] =
        Value{lua_, lua_gettop(lua_), fmt::format("the {} of {}", "xyz"[axis], name_)}.amount(
            -farthest, farthest);
    lua_pop(lua_, 1);
  }
  return {axes[0], axes[1], axes[2]};
}

void Value::expect_options(std::initializer_list<std::string_view> known) const {
  if (!is_given()) return;
  if (!is_table()) refuse(fmt::format("a table such as {{{} = ...}}", *known.begin()));
  for (lua_pushnil(lua_); lua_next(lua_, index_) != 0; lua_pop(lua_, 1)) {
    const bool named = lua_type(lua_, -2) == LUA_TSTRING;
    if (named && std::ranges::count(known, std::string_view{lua_tostring(lua_, -2)}) > 0) continue;
    raise(lua_, fmt::format("{} in {}; the options are {}",
                            named ? fmt::format("unknown option '{:.60}'", lua_tostring(lua_, -2))
                                  : "a value without a name",
                            name_, fmt::join(known, ", ")));
  }
}

std::optional<Value> Value::operator[](const char* key) const {
  if (!is_table()) return std::nullopt;
  luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
  if (lua_getfield(lua_, index_, key) != LUA_TNIL)
    return Value{lua_, lua_gettop(lua_), fmt::format("'{}'", key)};
  lua_pop(lua_, 1);
  return std::nullopt;
}

}  // namespace earshot::apps

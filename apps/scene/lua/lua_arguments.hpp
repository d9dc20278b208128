#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "earshot/geometry.hpp"
#include "earshot/time.hpp"
#include "scene/lua/lua_api.hpp"

namespace earshot::apps {

/// Raises a Lua error, which names the script's line.
[[noreturn]] void raise(lua_State* lua, const std::string& message);

/// A value that a script passed. Reading it as the wrong thing raises an error that names it.
class Value {
 public:
  Value(lua_State* lua, int index, std::string name)
      : lua_{lua}, index_{index}, name_{std::move(name)} {}

  [[nodiscard]] bool is_given() const { return lua_isnoneornil(lua_, index_) == 0; }
  [[nodiscard]] bool is_table() const { return lua_istable(lua_, index_); }
  [[nodiscard]] bool is_number() const { return lua_type(lua_, index_) == LUA_TNUMBER; }
  [[nodiscard]] bool is_boolean() const { return lua_isboolean(lua_, index_); }
  [[nodiscard]] bool is(std::string_view word) const {
    return lua_type(lua_, index_) == LUA_TSTRING && text() == word;
  }
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] int integer(int least, int most) const;
  [[nodiscard]] float amount(float least, float most) const {
    return static_cast<float>(number(least, most));
  }
  [[nodiscard]] Time seconds() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  /// A name that is safe to print and to send.
  [[nodiscard]] std::string plain_text(std::size_t longest) const;
  /// The value that has this name in a list of pairs.
  template <class Pairs>
  [[nodiscard]] auto one_of(const Pairs& pairs) const {
    std::string names;
    for (const auto& [name, value] : pairs) {
      if (is(name)) return value;
      names.append(names.empty() ? "one of " : ", ").append(name);
    }
    refuse(names);
  }
  [[nodiscard]] Vec3 place() const;

  /// Null if it is not an object of this type.
  template <class Object>
  [[nodiscard]] Object* as() const {
    return static_cast<Object*>(luaL_testudata(lua_, index_, Object::type_name));
  }

  /// Raises an error that says what it should have been.
  [[noreturn]] void refuse(std::string_view wanted) const;

  /// Visits the values of a table.
  template <class Visit>
  void for_each_item(const Visit& visit) const {
    for (lua_pushnil(lua_); lua_next(lua_, index_) != 0; lua_pop(lua_, 1))
      visit(Value{lua_, lua_gettop(lua_), "each of " + name_});
  }

  /// Visits the keys of a table, with their values. The visitor may read a value's options.
  template <class Visit>
  void for_each_pair(const std::string& value_name, const Visit& visit) const {
    luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
    const int key = lua_gettop(lua_) + 1;
    for (lua_pushnil(lua_); lua_next(lua_, index_) != 0; lua_settop(lua_, key))
      visit(Value{lua_, key, "a key"}, Value{lua_, key + 1, value_name});
  }
  [[nodiscard]] Value named(std::string name) const { return {lua_, index_, std::move(name)}; }

  /// Checks that it is absent, or a table with no keys but these.
  void expect_options(std::initializer_list<std::string_view> known) const;
  /// One of those options, if it is given.
  [[nodiscard]] std::optional<Value> operator[](const char* key) const;

 private:
  lua_State* lua_;
  int index_;
  std::string name_;
};

}  // namespace earshot::apps

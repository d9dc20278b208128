#pragma once

// A native is an ordinary function. Its entry in the table is worked out from its parameters.

#include "warcraft3/audio/game.hpp"

namespace earshot::warcraft3 {

using Call = const NativeCall&;
using Int = std::int32_t;
/// A unit or a player, which may be null.
template <class Id>
using Maybe = std::optional<Id>;

template <class T, std::size_t Index = 0>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, std::variant_alternative_t<Index, Value>>) {
    return static_cast<Type>(Index);
  } else {
    return type_of<T, Index + 1>();
  }
}

template <class T>
struct Passed {
  static constexpr Type type = type_of<T>();
  static T from(const Value& value) {
    const T* const own = std::get_if<T>(&value);
    return own != nullptr ? *own : T{};
  }
};
template <>
struct Passed<void> {
  static constexpr Type type = Type::nothing;
};
template <>
struct Passed<float> {
  static constexpr Type type = Type::real;
  static float from(const Value& value) {
    constexpr float largest = 1e9;
    const float* const own = std::get_if<float>(&value);
    if (own == nullptr) return static_cast<float>(Passed<Int>::from(value));
    return std::isnan(*own) ? 0 : std::clamp(*own, -largest, largest);
  }
};
template <>
struct Passed<std::string> {
  static constexpr Type type = Type::string;
  static std::string from(const Value& value) {
    const std::string* const own = std::get_if<std::string>(&value);
    return own != nullptr ? *own : "";
  }
};
template <class Id>
struct Passed<Maybe<Id>> {
  static constexpr Type type = Passed<Id>::type;
  static Maybe<Id> from(const Value& value) {
    return std::holds_alternative<Id>(value) ? Maybe<Id>{std::get<Id>(value)} : std::nullopt;
  }
};

template <auto Function>
struct Binding;
template <class Returned, class... Parameters, Returned (*Function)(Call, Parameters...)>
struct Binding<Function> {
  static constexpr std::array<Type, sizeof...(Parameters)> takes{
      Passed<std::decay_t<Parameters>>::type...};
  static constexpr Type returns = Passed<Returned>::type;

  static Value run(Call call, std::span<const Value> given) {
    const Value null;
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) -> Value {
      const auto invoke = [&] {
        return Function(call, Passed<std::decay_t<Parameters>>::from(
                                  Index < given.size() ? given[Index] : null)...);
      };
      if constexpr (std::is_void_v<Returned>) {
        invoke();
        return {};
      } else {
        return invoke();
      }
    }(std::index_sequence_for<Parameters...>{});
  }
};

template <auto Function>
constexpr Native native(std::string_view name, Native::Origin origin = Native::Origin::common) {
  return {name,  Binding<Function>::takes, Binding<Function>::returns, origin,
          false, Binding<Function>::run};
}
template <auto Function>
constexpr Native wrapper(std::string_view name) {
  return native<Function>(name, Native::Origin::blizzard);
}
constexpr Native sleeping(Native entry) {
  entry.returns = Type::nothing;
  entry.sleeps = true;
  return entry;
}

}  // namespace earshot::warcraft3

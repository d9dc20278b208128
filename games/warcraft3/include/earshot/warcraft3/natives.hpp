#pragma once

// The audio natives of `common.j` and their wrappers in `Blizzard.j`, as one table for a script VM
// to bind. Any thread may read it.

#include <array>
#include <span>
#include <string>
#include <variant>

#include "earshot/geometry.hpp"
#include "earshot/sound.hpp"

namespace earshot::warcraft3 {

/// A script's `sound`. `SoundHandle{}` is null. Handles count up from 1, and are never used again.
enum class SoundHandle : std::uint32_t {};
enum class VolumeGroup : std::int32_t {};
enum class SoundType : std::int32_t { effect, looped };
struct Location {
  float x = 0, y = 0;
};
struct Rect {
  float min_x = 0, min_y = 0, max_x = 0, max_y = 0;
};

/// Each is the index of its alternative in `Value`.
enum class Type : std::uint8_t {
  nothing,
  boolean,
  integer,
  real,
  string,
  sound,
  unit,
  player,
  location,
  rect,
  volumegroup,
  soundtype
};
/// As JASS spells them.
inline constexpr auto type_names = std::to_array<std::string_view>(
    {"nothing", "boolean", "integer", "real", "string", "sound", "unit", "player", "location",
     "rect", "volumegroup", "soundtype"});

/// The first alternative is null, for an argument of any type.
using Value = std::variant<std::monostate, bool, std::int32_t, float, std::string, SoundHandle,
                           EntityId, PlayerId, Location, Rect, VolumeGroup, SoundType>;

struct NativeCall;

struct Native {
  enum class Origin : std::uint8_t {
    common,
    blizzard,  ///< A VM that runs `Blizzard.j` itself leaves these out.
  };

  std::string_view name;
  std::span<const Type> takes;
  Type returns = Type::nothing;
  Origin origin = Origin::common;
  /// To the script it returns nothing. `Audio::call` gives the seconds for which it is to sleep.
  bool sleeps = false;
  Value (*run)(const NativeCall&, std::span<const Value>) = nullptr;  ///< For `Audio::call`.
};

[[nodiscard]] std::span<const Native> natives();
/// Null if there is none of that name.
[[nodiscard]] const Native* find_native(std::string_view name);

struct Constant {
  std::string_view name;
  Value value;
};
/// The volume groups and the sound types.
[[nodiscard]] std::span<const Constant> constants();

}  // namespace earshot::warcraft3

#pragma once

#include <optional>
#include <vector>

#include "earshot/geometry.hpp"
#include "earshot/handle.hpp"
#include "earshot/sound.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// One playing of a sound.
using SoundId = Handle<struct SoundTag>;

/// Who may hear a sound. Nobody else is sent anything about it.
struct Audience {
  enum class Kind : std::uint8_t { everyone, only };
  Kind kind = Kind::everyone;
  std::vector<PlayerId> players{};

  [[nodiscard]] static Audience only(PlayerId player) { return {Kind::only, {player}}; }
};

/// Volume and pitch are clamped to their ranges. Distances are in the host's units.
struct SoundOptions {
  /// With neither `at` nor `on`, the sound has no place: both ears hear it at its own level.
  std::optional<Vec3> at{};
  std::optional<EntityId> on{};  ///< The sound follows this entity.
  Audience to{};

  float volume = 1;   ///< Linear, from 0 to `max_volume`.
  float pitch = 1;    ///< Speed, from `min_pitch` to `max_pitch`.
  bool loop = false;  ///< Between the file's loop points, or over all of it.
  Time fade_in{0};
  Time offset{0};  ///< How far into the file to start.
  Time delay{0};   ///< How long to wait before starting.

  std::optional<float> min_distance{};  ///< Within this it is at full volume. 1 m by default.
  std::optional<float> range{};         ///< From here it is silent. 100 m by default.
  std::int16_t priority = 0;            ///< When voices run out, higher ones keep theirs.
  Bus bus = Bus::effects;
};

}  // namespace earshot

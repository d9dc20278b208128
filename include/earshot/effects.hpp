#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "earshot/geometry.hpp"
#include "earshot/handle.hpp"
#include "earshot/sound.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// One playing of a sound.
using SoundId = Handle<struct SoundTag>;

/// Who may hear a sound. Nobody else is sent anything about it, not even its name.
struct Audience {
  enum class Kind : std::uint8_t { all_but, only, owner };
  Kind kind = Kind::all_but;
  std::vector<PlayerId> players{};

  [[nodiscard]] static Audience everyone() { return {}; }
  [[nodiscard]] static Audience all_but(PlayerId player) { return {Kind::all_but, {player}}; }
  [[nodiscard]] static Audience only(PlayerId player) { return {Kind::only, {player}}; }
  [[nodiscard]] static Audience only(std::vector<PlayerId> players) {
    return {Kind::only, std::move(players)};
  }
  /// Whoever owns the entity that the sound is `on`, when it starts.
  [[nodiscard]] static Audience owner() { return {Kind::owner}; }
};

/// Makes a placed sound louder in one direction. Angles are the cone's whole width.
struct Cone {
  Vec3 direction{};
  float inner_degrees = 90;   ///< Full volume within this.
  float outer_degrees = 270;  ///< `outer_volume` outside this.
  float outer_volume = 0.25F;
};

/// The host's number for something that a client did, such as the count of its input commands.
/// Each of a player's predicted sounds needs its own.
enum class PredictionKey : std::uint64_t {};

struct Prediction {
  PlayerId player{};
  PredictionKey key{};
};

/// Volume and pitch are clamped to their ranges. Distances are in the host's units.
struct SoundOptions {
  /// With neither `at` nor `on`, the sound has no place: both ears hear it at its own level.
  std::optional<Vec3> at{};
  /// The entity that makes the sound. The sound follows it, unless `at` or `unplaced` is set.
  std::optional<EntityId> on{};
  /// Other than 0, the sound replaces the one on the same entity and channel.
  std::uint8_t channel = 0;
  bool unplaced = false;
  Audience to{};

  float volume = 1;   ///< Linear, from 0 to `max_volume`.
  float pitch = 1;    ///< Speed, from `min_pitch` to `max_pitch`.
  bool loop = false;  ///< Between the file's loop points, or over all of it.
  /// A loop over the whole file, in step with the server's clock. All such loops of one name share
  /// one voice, whose gain in each ear is the sum of theirs, up to 1. Only their volume, place and
  /// distances count.
  bool merged_loop = false;
  Time fade_in{0};
  Time offset{0};  ///< How far into the file to start.
  Time delay{0};   ///< How long to wait before starting.

  std::optional<float> min_distance{};  ///< Within this it is at full volume. 1 m by default.
  std::optional<float> range{};         ///< From here it is silent. 100 m by default.
  std::optional<Cone> cone{};
  bool through_walls = false;  ///< `ServerOptions::hearing` is not asked.
  std::int16_t priority = 0;   ///< When voices run out, higher ones keep theirs.
  Bus bus = Bus::effects;

  /// That player has played this already, with `Client::predict`, and does not hear it again.
  std::optional<Prediction> predicted{};

  /// Only players in this instance hear the sound. By default, a sound that is `on` an entity is in
  /// that entity's instance, and one that is only `at` a place is in instance 0, or in that of the
  /// player who predicted it. A sound with neither, or for named players, is in `every_instance`.
  std::optional<InstanceId> instance{};
};

/// Something that an entity did in one tick, for a host that carries it in its own snapshots.
enum class EntityEvent : std::uint8_t {
  none,
  attack,
  death,
  move,
  acknowledgement,  ///< Only for players who have the entity selected.
  owner_only,
};

/// Three bytes of an entity's snapshot.
struct SnapshotSound {
  EntityEvent event = EntityEvent::none;
  SoundIndex sound{};
  bool operator==(const SnapshotSound&) const = default;
};

/// What became of a sound for one player.
enum class Fate : std::uint8_t {
  // The client finds these.
  heard,
  too_late,
  over_a_cap,
  file_missing,  ///< Or unreadable.
  inaudible,     ///< By its volume, its bus, or where the listener is.
  stopped,       ///< Before it began.
  // The server finds these.
  sent,  ///< The client has not answered yet.
  out_of_range,
  not_in_audience,
  blocked,  ///< By `ServerOptions::hearing`.
  other_instance,
  no_place,       ///< Its entity has not been placed.
  over_the_rate,  ///< It was left out, because the player's link or rate cap had no room for it.
  // The client finds this one too.
  partly_heard,  ///< It was mixed, but other sounds had its voice for most of its length.
};

/// Such as "out of range". Any thread.
[[nodiscard]] std::string_view to_string(Fate fate);

}  // namespace earshot

#pragma once

#include "earshot/server.hpp"
#include "earshot/warcraft3/data.hpp"
#include "earshot/warcraft3/natives.hpp"

namespace earshot::warcraft3 {

/// For both the server and its clients. A footman is then about as tall as a man.
inline constexpr Space space{.units_per_metre = 64};

struct AudioOptions {
  /// Of variants and pitches. No query's answer depends on it.
  std::uint64_t seed = 1;
  bool rounds_percentages = false;  ///< As Reforged's wrappers do. Classic's truncate.
  /// Told once of each missing file, and of each unknown label that a script tries to play.
  std::function<void(const Error&)> on_problem = print_problem;
};

/// Where a sound of the tables is, and who may hear it.
struct Emitter {
  std::optional<EntityId> on{};
  std::optional<Vec3> at{};
  std::optional<PlayerId> to{};  ///< Empty: everyone.
};

enum class UnitLoop : std::uint8_t { movement, building };

/// The game's audio, on an Earshot server that has the same mounts as the data. Units are the
/// server's entities and cameras its players, and the host places both there. It belongs to the
/// server's thread. Calls about unknown players, units and labels are silent.
class Audio {
 public:
  static constexpr std::size_t most_handles = 65'536;

  /// The server must outlive it.
  Audio(Server& server, Data data, AudioOptions options = {});
  Audio(Audio&& other) noexcept;
  Audio& operator=(Audio&& other) noexcept;
  ~Audio();

  /// Only these players hear anything. One who is added late gets the music and the sounds that
  /// are playing for everyone. They need not be connected yet.
  void set_player(PlayerId player, Race race);
  void remove_player(PlayerId player);

  /// Call it just before `Server::update`, with the same time.
  void update(Time now);
  /// In place of `Server::set_paused`.
  void set_paused(bool paused);
  /// Picks the day's ambience or the night's. It is noon at first.
  void set_time_of_day(float hours);

  /// Runs a native for everyone, or for the `local` player alone. An argument that is missing or of
  /// another type counts as null, but an integer does for a real.
  Value call(const Native& native, std::span<const Value> arguments,
             std::optional<PlayerId> local = {});

  /// The type is from `Data::unit`, with a map's changes if it has any.
  void set_unit(EntityId unit, const UnitType& type, std::optional<PlayerId> owner);
  void remove_unit(EntityId unit);

  // Replies, for that player alone.
  void select(PlayerId player, EntityId unit);
  void order(PlayerId player, EntityId unit);
  void order_attack(PlayerId player, EntityId unit);
  // For the unit's owner alone.
  void train(EntityId unit);
  void complete_construction(EntityId unit);
  // For all in range.
  void hit(EntityId attacker, EntityId target, int weapon = 0);
  /// For a host with no models. Otherwise a death is a model event.
  void die(EntityId unit);
  void model_event(EntityId unit, std::string_view event);
  void set_loop(EntityId unit, UnitLoop loop, bool on);

  /// By the game's key for the error, such as `Nogold`.
  void command_error(PlayerId player, std::string_view error);
  /// By a key of the player's skin, such as `UnderAttackSound`.
  void alert(PlayerId player, std::string_view key);
  /// Any row of the tables, such as `AxeMediumChopWood`. It plays once, even if it is a loop.
  void play(std::string_view label, const Emitter& emitter = {});

  /// The handles, voices, volumes and units, to keep beside a `Server::save` of the same moment.
  [[nodiscard]] std::vector<std::uint8_t> save() const;
  /// Call it with `Server::restore`. On failure nothing changes.
  Result<void> restore(std::span<const std::uint8_t> save);

  [[nodiscard]] const Data& data() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot::warcraft3

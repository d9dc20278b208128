#pragma once

// Quake II's sound rules, files and messages, built on Earshot's public API. Link
// `Earshot::quake2`.

#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "earshot/client.hpp"
#include "earshot/server.hpp"

namespace earshot::quake2 {

/// Quake II's axes and units, for both the server and its clients: x ahead, y to the left, z up.
inline constexpr Space space{.units_per_metre = 32, .right = {0, -1, 0}, .ahead = {1, 0, 0}};

/// Returns Quake II's mixing rules, for `ClientOptions::rules`.
[[nodiscard]] inline PlaybackRules rules() {
  return {.voices = 32,
          .voices_per_sound = 32,
          .stealing = Stealing::soonest_to_end,
          .curve = DistanceCurve::linear,
          .pan = PanLaw::linear};
}
/// The game's default volume for `Bus::effects`.
inline constexpr float effects_volume = 0.7F;

inline constexpr int max_entities = 1024, max_sounds = 255;

/// An entity's sound channels. A sound replaces the previous one on its channel, except on
/// `channel_auto`.
inline constexpr int channel_auto = 0, channel_weapon = 1, channel_voice = 2, channel_item = 3,
                     channel_body = 4;
/// Add this flag to a channel to skip `ServerOptions::hearing`, which takes the place of the game's
/// potentially hearable set (PHS).
inline constexpr int channel_no_phs = 8;
/// This channel flag has no effect, because Earshot resends every sound until it arrives.
inline constexpr int channel_reliable = 16;

/// The game's attenuations. A higher one gives a shorter range, and a sound with `attenuation_none`
/// has no position.
inline constexpr float attenuation_none = 0, attenuation_normal = 1, attenuation_idle = 2,
                       attenuation_static = 3;

/// Opens a PAK archive as a mount. Fails if the file cannot be read or is not a valid archive. Any
/// thread may call it.
[[nodiscard]] Result<std::shared_ptr<const Mount>> open_pak(const std::filesystem::path& path);

/// Mounts an installation in the game's search order: `mod` before `baseq2`, and in each folder
/// `pak9.pak` down to `pak0.pak` and then the loose files. Fails if a folder is missing or an
/// archive is invalid. Any thread may call it.
[[nodiscard]] Result<Mounts> mount_game(const std::filesystem::path& root,
                                        const std::string& mod = {});

/// The arguments of `gi.sound`, which are also the fields of `svc_sound`.
struct SoundMessage {
  int sound = 0;                           ///< From 1 to `max_sounds`. 0 plays nothing.
  int entity = 0;                          ///< From 0 to `max_entities - 1`.
  int channel = channel_auto;              ///< From 0 to 7, plus any channel flags.
  float volume = 1;                        ///< From 0 to 1.
  float attenuation = attenuation_normal;  ///< From 0 to 4.
  float offset_seconds = 0;                ///< The delay before the start, from 0 to 0.255.
  std::optional<Vec3> at{};                ///< If this is empty, the sound follows the entity.
  bool operator==(const SoundMessage&) const = default;
};

/// Fails with `Errc::bad_argument` if a field is out of range. Any thread may call it.
[[nodiscard]] Result<void> check(const SoundMessage& message);
/// Encodes an `svc_sound` message, including its opcode. Fails as `check` does, and for a position
/// beyond 4,096 units. Any thread may call it.
[[nodiscard]] Result<std::vector<std::uint8_t>> encode(const SoundMessage& message);
/// Decodes the `svc_sound` message at the front of `bytes`, and advances `bytes` past it. Fails
/// with `Errc::bad_packet` if the message is truncated, invalid or of another kind. Any thread may
/// call it.
[[nodiscard]] Result<SoundMessage> decode(std::span<const std::uint8_t>& bytes);

/// Implements the game's sound calls on an Earshot server whose space is `quake2::space`. Entity n
/// is `EntityId{n}`, and the host places the entities on the server itself. Use it on the server's
/// thread.
///
///     quake2::Sounds sounds{server, mounts};
///     auto shot = sounds.index("weapons/blastf1a.wav");
///     if (shot) sounds.start({.sound = *shot, .entity = 1, .channel = quake2::channel_weapon});
class Sounds {
 public:
  /// Starts with an empty table of names. `mounts` must be the same as the server's. Both arguments
  /// must outlive this object.
  Sounds(Server& server, const Mounts& mounts) : server_{&server}, mounts_{&mounts} {}

  /// Begins loading a level: empties the table of names and stops every loop.
  void begin_registration();
  /// Implements `gi.soundindex`: returns the name's number, assigned from 1 in order of first use.
  /// An empty name gives 0. Fails with `Errc::over_limit` if the level already has `max_sounds`
  /// names, and with `Errc::bad_name` if the name is invalid or longer than 63 bytes.
  Result<int> index(std::string_view name);
  /// Registers a name under a given number, for a client of a real Quake II server, which assigns
  /// the numbers. Fails if `index` is not from 1 to `max_sounds`, or the name is invalid or longer
  /// than 63 bytes.
  Result<void> set_name(int index, std::string_view name);
  /// Makes clients free the previous level's sounds that this level does not use, and load all of
  /// this level's. Names that are registered after this call are loaded at once.
  void end_registration();

  /// Sets a player's skin string, `name\model/skin`, whose model selects the files for names that
  /// start with `*`. An entity out of range is ignored.
  void set_skin(int entity, std::string_view skin);

  /// Implements `gi.sound`, or plays a received `svc_sound`, at the next update. A number with no
  /// name plays nothing, and returns `SoundId{}`. Fails as `check` and `Server::play` do.
  Result<SoundId> start(const SoundMessage& message);
  /// Implements the `sound` field of an entity's state: the entity loops this sound until the field
  /// is set to 0. Setting the same sound again changes nothing. Fails if a number is out of range,
  /// and as `Server::play` does.
  Result<void> set_loop(int entity, int sound);

 private:
  struct Asset {
    SoundIndex index{};
    bool cued = false;
  };
  struct Loop {
    int sound = 0;
    SoundId id;
  };

  [[nodiscard]] bool has_name(int index) const {
    return index >= 1 && index <= max_sounds && !names_[index].empty();
  }
  [[nodiscard]] std::string file_of(const std::string& name, int entity);
  /// Registers the file for this level.
  [[nodiscard]] Result<Asset> asset(const std::string& file);

  Server* server_;
  const Mounts* mounts_;
  std::array<std::string, max_sounds + 1> names_;
  bool registering_ = false;
  std::map<std::string, Asset> assets_;  // This level's, by file.
  std::set<SoundIndex> last_level_;
  std::map<int, std::string> models_;
  std::map<std::string, bool> model_has_file_;
  std::map<int, Loop> loops_;
  std::vector<SoundId> cued_;  // Oldest first. Nothing else would ever end them.
};

}  // namespace earshot::quake2

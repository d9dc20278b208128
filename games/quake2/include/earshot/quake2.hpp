#pragma once

// Quake II's rules, files and messages, on Earshot's public API. Link `Earshot::quake2`.

#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "earshot/client.hpp"
#include "earshot/server.hpp"

namespace earshot::quake2 {

/// For both the server and its clients: x ahead, y to the left, z up.
inline constexpr Space space{.units_per_metre = 32, .right = {0, -1, 0}, .ahead = {1, 0, 0}};

/// For clients. The game's default volume, for `Bus::effects`, is `effects_volume`.
[[nodiscard]] inline PlaybackRules rules() {
  return {.voices = 32,
          .voices_per_sound = 32,
          .stealing = Stealing::soonest_to_end,
          .curve = DistanceCurve::linear,
          .pan = PanLaw::linear};
}
inline constexpr float effects_volume = 0.7F;

inline constexpr int max_entities = 1024, max_sounds = 255;

inline constexpr int channel_auto = 0, channel_weapon = 1, channel_voice = 2, channel_item = 3,
                     channel_body = 4;
/// Added to a channel: `ServerOptions::hearing`, which stands in for the PHS, is not asked.
inline constexpr int channel_no_phs = 8;
/// Added to a channel, it changes nothing: Earshot repeats every sound until it arrives.
inline constexpr int channel_reliable = 16;

inline constexpr float attenuation_none = 0, attenuation_normal = 1, attenuation_idle = 2,
                       attenuation_static = 3;

/// Opens a PAK archive. Any thread.
[[nodiscard]] Result<std::shared_ptr<const Mount>> open_pak(const std::filesystem::path& path);

/// Mounts an installation in the game's order: `mod` before `baseq2`, and in each `pak9.pak` down
/// to `pak0.pak` and then the loose files. Any thread.
[[nodiscard]] Result<Mounts> mount_game(const std::filesystem::path& root,
                                        const std::string& mod = {});

/// The arguments of `gi.sound`, and the fields of `svc_sound`.
struct SoundMessage {
  int sound = 0;  ///< From 1 to `max_sounds`.
  int entity = 0;
  int channel = channel_auto;
  float volume = 1;                        ///< From 0 to 1.
  float attenuation = attenuation_normal;  ///< From 0 to 4.
  float offset_seconds = 0;                ///< From 0 to 0.255.
  std::optional<Vec3> at{};                ///< Empty: it follows the entity.
  bool operator==(const SoundMessage&) const = default;
};

/// Fails for a field that is out of range. Any thread.
[[nodiscard]] Result<void> check(const SoundMessage& message);
/// An `svc_sound`, with its opcode. Any thread.
[[nodiscard]] Result<std::vector<std::uint8_t>> encode(const SoundMessage& message);
/// Reads the `svc_sound` at the front of `bytes`, and moves `bytes` past it. Any thread.
[[nodiscard]] Result<SoundMessage> decode(std::span<const std::uint8_t>& bytes);

/// The game's sound calls, on an Earshot server whose space is `space`. Entity n is `EntityId{n}`;
/// the host places entities itself. It belongs to the server's thread.
class Sounds {
 public:
  /// `mounts` are the server's. Both must outlive this.
  Sounds(Server& server, const Mounts& mounts) : server_{&server}, mounts_{&mounts} {}

  /// Empties the table of names and ends every loop.
  void begin_registration();
  /// `gi.soundindex`: the name's number, from 1 in order of first use. An empty name is 0.
  Result<int> index(std::string_view name);
  /// The same for a client of a real server, which is told each number.
  Result<void> set_name(int index, std::string_view name);
  /// Has clients free the last level's sounds that this one lacks, and load all of this one's.
  /// Names that are registered from here on are loaded at once.
  void end_registration();

  /// A player's skin string, `name\model/skin`, which picks the files of `*` names.
  void set_skin(int entity, std::string_view skin);

  /// `gi.sound`, or a received `svc_sound`. A number with no name plays nothing, and is no error.
  Result<SoundId> start(const SoundMessage& message);
  /// An entity state's `sound` field: the entity loops this until it is set to 0.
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

#pragma once

#include <array>
#include <functional>

#include "earshot/files.hpp"
#include "earshot/soundtrack.hpp"

namespace earshot::warcraft3 {

enum class Race : std::uint8_t { human, orc, night_elf, undead, other };
/// As the skin's sections have them.
inline constexpr auto race_names =
    std::to_array<std::string_view>({"Human", "Orc", "NightElf", "Undead", "Default"});
/// It ignores case and spaces. Any thread.
[[nodiscard]] std::optional<Race> race_named(std::string_view name);

enum class Edition : std::uint8_t { reign_of_chaos, frozen_throne };

inline constexpr int channel_count = 16;
inline constexpr int full_volume = 127;

enum SoundFlag : std::uint16_t {
  want_3d = 1 << 0,
  looping = 1 << 1,
  random_pitch = 1 << 2,
  channel_full_preempt = 1 << 3,
  channel_full_preempt_oldest = 1 << 4,
  list_full_preempt = 1 << 5,
  list_full_preempt_oldest = 1 << 6,
  no_duplicates = 1 << 7,
  duplicate_preempt = 1 << 8,
  no_duplicate_users = 1 << 9,
  duplicate_user_preempt = 1 << 10,
  ignore_user = 1 << 11,
  scale_priority = 1 << 12,
};

/// How a sound is played, with the values that stand for missing cells.
struct SoundParameters {
  int volume = full_volume;
  float pitch = 1, pitch_variance = 0;
  int priority = 8, channel = 0;
  std::uint16_t flags = 0;
  float min_distance = 0, max_distance = 10'000, cutoff = 3000;
  bool operator==(const SoundParameters&) const = default;
};

struct SoundRow {
  std::string label{};
  std::vector<std::string> files{};  ///< Its variants, each with its folder.
  SoundParameters parameters{};
  std::string bank{};  ///< Of a MIDI sound.
  bool operator==(const SoundRow&) const = default;
};

/// The labels of a type of unit. Any may be empty.
struct UnitType {
  std::string sound{}, armour{};
  std::array<std::string, 2> weapons{};
  std::string building_loop{}, movement_loop{};
  bool operator==(const UnitType&) const = default;
};

/// An entry of `war3map.w3s`, the editor's sound list.
struct ListedSound {
  std::string variable, path, label;
  bool is_music = false;
};
/// Errors give the byte, but not the file. Any thread.
[[nodiscard]] Result<std::vector<ListedSound>> read_sound_list(std::string_view bytes);

struct DataOptions {
  Edition edition = Edition::frozen_throne;
  /// Told of each file that is damaged. One that is missing is only silence.
  std::function<void(const Error&)> on_problem = print_problem;
};

/// The game's tables and skins, with a map's on top. Copies are cheap, and any thread may use them.
/// Only unit and ability ids are matched by case. No lookup allocates, other than of a playlist.
class Data {
 public:
  explicit Data(const Mounts& mounts, const DataOptions& options = {});

  /// The row whose label is the two together, or null.
  [[nodiscard]] const SoundRow* sound(std::string_view label, std::string_view suffix = {}) const;
  [[nodiscard]] const SoundRow* midi_sound(std::string_view label) const;
  /// For an event such as `SNDxDFOO`.
  [[nodiscard]] const SoundRow* model_event(std::string_view event) const;
  [[nodiscard]] const UnitType* unit(std::string_view id) const;
  /// A label, or nothing.
  [[nodiscard]] std::string_view ability_sound(std::string_view id, bool looped) const;
  /// The value of the key that the two make together.
  [[nodiscard]] std::optional<std::string_view> skin(Race race, std::string_view key,
                                                     std::string_view suffix = {}) const;

  /// What a music native's text means for a player: a skin key, labels or paths. Empty for a skin
  /// key that no skin has.
  [[nodiscard]] Playlist playlist(std::string_view text, Race race) const;
  /// For `Client::play_menu_music`.
  [[nodiscard]] Playlist glue_music() const;
  [[nodiscard]] Playlist chat_music() const;

  [[nodiscard]] const Mounts& mounts() const;
  [[nodiscard]] const std::vector<ListedSound>& sound_list() const;
  /// Every row of every sound table, MIDI's too, in no order.
  void for_each_sound(const std::function<void(const SoundRow&)>& visit) const;

 private:
  struct Tables;
  std::shared_ptr<const Tables> tables_;
};

}  // namespace earshot::warcraft3

#include "earshot/warcraft3/data.hpp"

#include <fmt/format.h>

#include <map>

#include "earshot/warcraft3/archive.hpp"
#include "warcraft3/data/named_files.hpp"
#include "warcraft3/data/tables.hpp"

namespace earshot::warcraft3 {
namespace {

using Cells = std::span<const std::string>;
using namespace std::string_view_literals;

constexpr auto flag_names = std::to_array<std::pair<std::string_view, SoundFlag>>({
    {"WANT3D", want_3d},
    {"LOOPING", looping},
    {"RANDOMPITCH", random_pitch},
    {"CHANNELFULLPREEMPT", channel_full_preempt},
    {"CHANNELFULLPREEMPTOLDEST", channel_full_preempt_oldest},
    {"LISTFULLPREEMPT", list_full_preempt},
    {"LISTFULLPREEMPTOLDEST", list_full_preempt_oldest},
    {"NODUPLICATES", no_duplicates},
    {"DUPLICATEPREEMPT", duplicate_preempt},
    {"NODUPEUSERNAMES", no_duplicate_users},
    {"DUPUSERNAMEPREEMPT", duplicate_user_preempt},
    {"IGNOREUSERNAME", ignore_user},
    {"SCALEPRIORITY", scale_priority},
});
constexpr auto music_keys = std::to_array<std::string_view>(
    {"Music", "VictoryMusic", "DefeatMusic", "GlueMusic", "ChatMusic"});

std::string first_item(std::string_view list) {
  const std::vector<std::string_view> items = items_of(list, ",");
  return items.empty() ? "" : std::string{items.front()};
}

std::vector<std::string> paths_of(std::string_view names, std::string_view folder) {
  if (items_of(folder, "").empty() || folder.size() > AssetName::max_bytes) folder = {};
  const char* const slash = folder.empty() || fold(folder.back()) == '/' ? "" : "\\";
  std::vector<std::string> paths;
  for (const std::string_view name : items_of(names, ",")) {
    if (paths.size() < max_tracks) paths.push_back(fmt::format("{}{}{}", folder, slash, name));
  }
  return paths;
}

constexpr std::array sound_columns{"SoundName"sv,
                                   "FileNames"sv,
                                   "DirectoryBase"sv,
                                   "Volume"sv,
                                   "Pitch"sv,
                                   "PitchVariance"sv,
                                   "Priority"sv,
                                   "Channel"sv,
                                   "Flags"sv,
                                   "MinDistance"sv,
                                   "MaxDistance"sv,
                                   "DistanceCutoff"sv,
                                   "AnimationEventCode"sv,
                                   "MIDIFileName"sv,
                                   "DLSFileName"sv,
                                   "Directory"sv};

std::string_view cell(Cells cells, std::string_view column) {
  return cells[std::ranges::find(sound_columns, column) - sound_columns.begin()];
}

SoundRow sound_row(Cells cells, SoundParameters usual = {}) {
  SoundRow row{cells[0], paths_of(cell(cells, "FileNames"), cell(cells, "DirectoryBase")), usual};
  const auto read = [&]<class Number>(std::string_view column, Number& field, double most) {
    if (const auto number = number_in<double>(cell(cells, column)))
      field = static_cast<Number>(std::clamp(*number, 0.0, most));
  };
  SoundParameters& own = row.parameters;
  read("Volume", own.volume, full_volume);
  read("Pitch", own.pitch, max_pitch);
  read("PitchVariance", own.pitch_variance, max_pitch);
  read("Priority", own.priority, INT32_MAX);
  read("Channel", own.channel, channel_count);
  read("MinDistance", own.min_distance, 1e9);
  read("MaxDistance", own.max_distance, 1e9);
  read("DistanceCutoff", own.cutoff, 1e9);
  own.channel %= channel_count;
  for (const std::string_view name : items_of(cell(cells, "Flags"), ",|")) {
    for (const auto& [known, flag] : flag_names) {
      if (same(name, known)) own.flags |= flag;
    }
  }
  return row;
}

SoundRow midi_row(Cells cells) {
  constexpr int midi_channel = 15;
  SoundRow row = sound_row(cells, {.channel = midi_channel});
  const std::string_view folder =
      cell(cells, cell(cells, "Directory").empty() ? "DirectoryBase" : "Directory");
  if (row.files.empty()) row.files = paths_of(cell(cells, "MIDIFileName"), folder);
  for (const std::string& bank : paths_of(cell(cells, "DLSFileName"), folder)) row.bank = bank;
  return row;
}

}  // namespace

std::optional<Race> race_named(std::string_view name) {
  std::string plain{name};
  std::erase_if(plain, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  for (std::size_t race = 0; race < race_names.size(); ++race) {
    if (same(plain, race_names[race])) return static_cast<Race>(race);
  }
  return std::nullopt;
}

struct Data::Tables {
  /// A key's plain value, and the one for the edition.
  struct Skin {
    FoldedMap<std::string> plain, versioned;
  };

  Tables(Mounts all, DataOptions chosen) : mounts{std::move(all)}, options{std::move(chosen)} {
    load_sounds();
    load_units();
    load_skins();
    load("war3map.w3s", [this](std::string_view bytes) {
      return read_sound_list(bytes).map([this](auto read) { sound_list = std::move(read); });
    });
    for (const ListedSound& sound : sound_list) {
      constexpr std::string_view prefix = "gg_snd_";
      if (sound.variable.starts_with(prefix))
        listed.try_emplace(sound.variable.substr(prefix.size()), sound.path);
      if (sound.is_music && !sound.label.empty()) listed[sound.label] = sound.path;
    }
    options.on_problem = nullptr;  // It may refer to what is gone before the tables are.
  }

  void load(const std::string& name,
            const std::function<Result<void>(std::string_view)>& read) const {
    const auto text = read_text(mounts, name);
    if (!text && text.error().code == Errc::not_found) return;
    const Result<void> done =
        !text ? fail(text.error()) : read(*text).map_error([&](const Error& error) {
          return Error{error.code, fmt::format("{}: {}", name, error.message)};
        });
    if (!done && options.on_problem) options.on_problem(done.error());
  }
  void load_slk(const std::string& name, std::span<const std::string_view> columns,
                const std::function<void(Cells)>& visit) const {
    load(name + ".slk", [&](std::string_view text) { return read_slk(text, columns, visit); });
  }
  void load_ini(const std::string& name, const VisitEntry& visit) const {
    load(name + ".txt", [&](std::string_view text) { return read_ini(text, visit); });
  }

  void load_sounds() {
    const std::string folder = "UI/SoundInfo/";
    for (const char* name :
         {"Dialog", "Ambience", "Ability", "Anim", "UI", "UnitCombat", "UnitAck"}) {
      int rows = 0;
      bool has_files = false;
      load_slk(folder + name + "Sounds", sound_columns, [&](Cells cells) {
        ++rows;
        has_files = has_files || !cell(cells, "FileNames").empty();
        sounds[cells[0]] = sound_row(cells);
        if (const std::string code = first_item(cell(cells, "AnimationEventCode")); !code.empty())
          events[code] = cells[0];
      });
      if (rows > 0 && !has_files && options.on_problem)
        options.on_problem(
            {Errc::bad_table,
             fmt::format("{}{}Sounds.slk: row 1 names no column FileNames", folder, name)});
    }
    load_slk(folder + "AnimLookups", std::array{"AnimSoundEvent"sv, "SoundLabel"sv},
             [this](Cells cells) { events[cells[0]] = cells[1]; });
    load_slk(folder + "Music", sound_columns,
             [this](Cells cells) { music[cells[0]] = sound_row(cells).files; });
    auto midi_columns = sound_columns;
    midi_columns[0] = "SoundLabel";
    load_slk(folder + "MIDISounds", midi_columns,
             [this](Cells cells) { midi_sounds[cells[0]] = midi_row(cells); });
  }

  void set_field(std::string_view id, std::string_view field, std::string_view value) {
    const auto set = [&](std::string& label) { label = first_item(value); };
    const auto unit = [&]() -> UnitType& { return units[std::string{id}]; };
    if (value.empty()) return;
    if (same(field, "unitSound")) set(unit().sound);
    if (same(field, "armor")) set(unit().armour);
    if (same(field, "weap1") || same(field, "weapType1")) set(unit().weapons[0]);
    if (same(field, "weap2") || same(field, "weapType2")) set(unit().weapons[1]);
    if (same(field, "BuildingSoundLabel")) set(unit().building_loop);
    if (same(field, "MovementSoundLabel")) set(unit().movement_loop);
    if (same(field, "Effectsound")) set(abilities[std::string{id}][0]);
    if (same(field, "Effectsoundlooped")) set(abilities[std::string{id}][1]);
  }

  void load_units() {
    const auto load_fields = [this](const std::string& name,
                                    std::span<const std::string_view> columns) {
      load_slk(name, columns, [&](Cells cells) {
        for (std::size_t at = 1; at < cells.size(); ++at)
          set_field(cells[0], columns[at], cells[at]);
      });
    };
    load_fields("Units/UnitUI",
                std::array{"unitUIID"sv, "unitSound"sv, "armor"sv, "weap1"sv, "weap2"sv});
    load_fields("Units/UnitWeapons", std::array{"unitWeapID"sv, "weapType1"sv, "weapType2"sv});
    const auto visit = std::bind_front(&Tables::set_field, this);
    for (const char* group :
         {"Campaign", "Common", "Human", "Item", "Neutral", "NightElf", "Orc", "Undead"}) {
      for (const char* kind : {"Unit", "Ability"})
        load_ini(fmt::format("Units/{}{}Func", group, kind), visit);
    }
    for (const char* kind : {"Unit", "UnitWeapons", "Ability"})
      load_ini(fmt::format("Units/{}Skin", kind), visit);
  }

  void load_skins() {
    const auto set = [this](Skin& skin, std::string_view key, std::string_view value) {
      const std::string_view version = options.edition == Edition::frozen_throne ? "_V1" : "_V0";
      const std::size_t stem = key.size() - std::min(key.size(), version.size());
      if (same(key.substr(stem), version)) skin.versioned[std::string{key.substr(0, stem)}] = value;
      skin.plain[std::string{key}] = value;
    };
    load_ini("UI/war3skins", [&](auto section, auto key, auto value) {
      if (const auto race = race_named(section))
        set(skins[static_cast<std::size_t>(*race)], key, value);
    });
    load_ini("war3mapSkin", [&](auto section, auto key, auto value) {
      if (same(section, "CustomSkin")) set(map_skin, key, value);
    });
  }

  [[nodiscard]] bool holds(std::string_view name) const {
    return std::ranges::any_of(swapped_names(name), [this](const std::string& each) {
      return open_named(mounts, each).has_value();
    });
  }

  [[nodiscard]] std::string path_of(std::string_view track) const {
    if (track.find_first_of("\\/.") != track.npos) return std::string{track};
    if (const std::string* path = find_joined(listed, track)) return *path;
    return holds(track) ? std::string{track} : fmt::format("Sound\\Music\\mp3Music\\{}.mp3", track);
  }

  Mounts mounts;
  DataOptions options;
  FoldedMap<SoundRow> sounds, midi_sounds;
  FoldedMap<std::string> events, listed;
  FoldedMap<Playlist> music;
  std::map<std::string, UnitType, std::less<>> units;
  std::map<std::string, std::array<std::string, 2>, std::less<>> abilities;
  std::array<Skin, race_names.size()> skins;
  Skin map_skin;
  std::vector<ListedSound> sound_list;
};

Data::Data(const Mounts& mounts, const DataOptions& options)
    : tables_{std::make_shared<Tables>(mounts, options)} {}

const SoundRow* Data::sound(std::string_view label, std::string_view suffix) const {
  return label.empty() ? nullptr : find_joined(tables_->sounds, label, suffix);
}

const SoundRow* Data::midi_sound(std::string_view label) const {
  return find_joined(tables_->midi_sounds, label);
}

const SoundRow* Data::model_event(std::string_view event) const {
  const std::string* const label = find_joined(
      tables_->events, event.substr(event.size() - std::min<std::size_t>(event.size(), 4)));
  return label != nullptr ? sound(*label) : nullptr;
}

const UnitType* Data::unit(std::string_view id) const {
  const auto found = tables_->units.find(id);
  return found != tables_->units.end() ? &found->second : nullptr;
}

std::string_view Data::ability_sound(std::string_view id, bool looped) const {
  const auto found = tables_->abilities.find(id);
  return found != tables_->abilities.end() ? std::string_view{found->second[looped ? 1 : 0]} : "";
}

std::optional<std::string_view> Data::skin(Race race, std::string_view key,
                                           std::string_view suffix) const {
  const Tables::Skin& map = tables_->map_skin;
  const Tables::Skin& usual = tables_->skins.back();
  const Tables::Skin& own =
      race < Race::other ? tables_->skins[static_cast<std::size_t>(race)] : usual;
  for (const auto* layer :
       {&map.plain, &map.versioned, &own.plain, &usual.plain, &own.versioned, &usual.versioned}) {
    if (const std::string* value = find_joined(*layer, key, suffix)) return *value;
  }
  return std::nullopt;
}

Playlist Data::playlist(std::string_view text, Race race) const {
  const std::optional<std::string_view> skinned = skin(race, trimmed(text));
  const auto is_text = [&](std::string_view key) { return same(key, trimmed(text)); };
  if (!skinned && std::ranges::any_of(music_keys, is_text) &&
      !tables_->music.contains(trimmed(text)))
    return {};
  Playlist tracks;
  for (const std::string_view item : items_of(skinned.value_or(text), ";,")) {
    if (tracks.size() > max_tracks) break;  // The list will be refused as too long.
    if (const Playlist* aliased = find_joined(tables_->music, item)) {
      tracks.insert(tracks.end(), aliased->begin(), aliased->end());
    } else {
      tracks.push_back(tables_->path_of(item));
    }
  }
  return tracks;
}

Playlist Data::glue_music() const { return playlist("GlueMusic", Race::other); }

Playlist Data::chat_music() const {
  Playlist tracks = playlist("ChatMusic", Race::other);
  return tracks.empty() ? glue_music() : tracks;
}

const Mounts& Data::mounts() const { return tables_->mounts; }

const std::vector<ListedSound>& Data::sound_list() const { return tables_->sound_list; }

void Data::for_each_sound(const std::function<void(const SoundRow&)>& visit) const {
  for (const auto* table : {&tables_->sounds, &tables_->midi_sounds}) {
    for (const auto& [label, row] : *table) visit(row);
  }
}

}  // namespace earshot::warcraft3

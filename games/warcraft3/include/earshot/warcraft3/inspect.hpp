#pragma once

// What a map plays, found without running its script. Any thread.

#include "earshot/warcraft3/archive.hpp"
#include "earshot/warcraft3/data.hpp"

namespace earshot::warcraft3 {

struct MapReport {
  enum class Status : std::uint8_t {
    in_map,
    in_game_data,
    not_checked,  ///< It is a stock path or label, and no game data is mounted.
    missing,
    unplayable,
  };
  struct File {
    std::string name;
    Status status = Status::missing;
    std::string found_as{};  ///< Its extension may be another.
    std::optional<int> length_ms{};
  };
  struct Sound {
    /// `named` is a path that the script holds, and may pass to a native as it runs.
    enum class Kind : std::uint8_t { file, label, music, ambience, named };
    Kind kind = Kind::file;
    std::string name;
    int line = 0;  ///< Of its first use. 0 if only the sound list has it.
    /// What it resolves to. None for a label or a skin key that cannot be looked up.
    std::vector<File> files{};
    std::optional<int> recorded_ms{};
  };
  struct StartUp {
    std::string music;
    bool random = true;
    int index = 0;
  };
  struct Computed {
    std::string native;
    int line = 0;
  };
  struct Problem {
    enum class Kind : std::uint8_t {
      missing,
      unplayable,
      unused_import,
      replaces_stock,
      wrong_duration,
      damaged
    };
    Kind kind = Kind::missing;
    std::string name, message;
  };

  std::string script;  ///< Its name. Empty if the map has none.
  bool has_game_data = false;
  std::optional<StartUp> start_up;             ///< The `SetMapMusic` of `main`.
  std::array<std::vector<File>, 4> playlists;  ///< What that means, by race.
  std::vector<Sound> sounds;
  std::vector<Computed> computed;  ///< Calls whose sound is only known as the script runs.
  std::vector<File> imports;
  std::size_t unnamed_files = 0;  ///< Of any kind, that the archive does not list.
  std::vector<Problem> problems;
};

/// `game_data` may be empty, and does not swap extensions. The report's texts are the map's own,
/// so show them through `printable`.
[[nodiscard]] MapReport inspect(const std::shared_ptr<const Archive>& map,
                                const Mounts& game_data = {},
                                Edition edition = Edition::frozen_throne);

}  // namespace earshot::warcraft3

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "earshot/chunks.hpp"
#include "earshot/result.hpp"
#include "earshot/simulated_link.hpp"
#include "earshot/warcraft3/data.hpp"

namespace earshot::cli {

/// The values of the options that arrange a song, as they were typed.
struct SongEdits {
  std::vector<std::string> mute, solo, accent, transpose, instrument, crop;
};

/// The command line. Each command has only some of these.
struct Options {
  std::filesystem::path input, output, trace;
  std::string listener;  ///< Empty: the first player to join.
  std::vector<std::filesystem::path> mounts;
  std::optional<Time> longest;
  std::uint64_t seed = 1;
  LinkConditions link;
  std::string address = "127.0.0.1";  ///< To listen on, or with a port, to join.
  std::uint16_t port = 0;
  std::vector<std::string> watchers;  ///< Visitors who may see the whole scene. `*` is everyone.
  std::vector<std::string> offered_songs;
  bool as_json = false;
  std::optional<warcraft3::Race> race;
  warcraft3::Edition edition = warcraft3::Edition::frozen_throne;

  std::filesystem::path bank, slice_template;
  std::string encoding = "UTF-8";
  SongEdits edits;
  PerformanceBudget budget;
  std::string mode;  ///< Musician's. Empty: the song's own.
  std::string preset, slice_name, slice_format = "flac";
};

/// A command that ran to its end, though some sounds may have been lost on the way.
enum class Outcome : std::uint8_t { complete, sounds_missing, interrupted };

[[nodiscard]] Result<Outcome> play(const Options& options);
[[nodiscard]] Result<Outcome> render(const Options& options);
[[nodiscard]] Result<Outcome> serve(const Options& options);
[[nodiscard]] Result<Outcome> join(const Options& options);
[[nodiscard]] Result<Outcome> info(const Options& options);
[[nodiscard]] Result<Outcome> inspect(const Options& options);
[[nodiscard]] Result<Outcome> studio(const Options& options);
[[nodiscard]] Result<Outcome> convert(const Options& options);
[[nodiscard]] Result<Outcome> slice(const Options& options);

// What `play` and `render` do with a song.
[[nodiscard]] Result<Outcome> play_song(const Options& options);
[[nodiscard]] Result<Outcome> render_song(const Options& options);

}  // namespace earshot::cli

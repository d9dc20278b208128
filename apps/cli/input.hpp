#pragma once

#include "commands.hpp"
#include "earshot/audio_info.hpp"
#include "scene/stage.hpp"

namespace earshot::cli {

/// Ignores case. `extension` is in lower case, with its dot.
[[nodiscard]] bool has_extension(const std::filesystem::path& path, std::string_view extension);

[[nodiscard]] Result<AudioInfo> read_file_info(const std::filesystem::path& path);

/// Something to listen to: a scene, or an audio file dressed as one.
struct Input {
  Mounts mounts;
  std::vector<std::filesystem::path> roots;  ///< What is mounted.
  Stage::MakeScript make_script;
};

/// Each is a folder or an archive. Warcraft III's maps and campaigns go first, as in that game, and
/// with any of its archives, extensions are swapped unless `exact` is set.
[[nodiscard]] Result<Mounts> open_mounts(std::vector<std::filesystem::path> paths,
                                         bool exact = false);
[[nodiscard]] Result<Input> open_input(const Options& options);

[[nodiscard]] bool is_map(const std::filesystem::path& path);
/// A Warcraft III map, as a scene that plays its start-up music.
[[nodiscard]] Result<Input> open_map(const Options& options);
/// Of the input, with the mounts as its game data.
[[nodiscard]] Result<warcraft3::MapReport> inspect_map(const Options& options);

/// What a silent run of a script showed. The real run does the same.
struct Preview {
  PlaybackRules rules;
  std::vector<Actor> cast;           ///< Each player as they first joined.
  std::set<std::string> performers;  ///< Those who are given orders, and so need a client.
  Time reached{0};
  bool ended = false, uses_warcraft = false;
};

/// Runs the script to its end, or to `options.longest`. Gives up at `horizon`, or when the script
/// has done `most_work`. Fails for a mistake in it, or if a file to be written is one that it
/// reads.
[[nodiscard]] Result<Preview> preview(const Options& options, const Input& input, Time horizon,
                                      std::int64_t most_work);

/// A scene in real time may go on for ever, so only its opening is checked.
[[nodiscard]] inline Result<Preview> preview_opening(const Options& options, const Input& input) {
  return preview(options, input, std::chrono::hours{1}, 100'000'000);
}

}  // namespace earshot::cli

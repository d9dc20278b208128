#pragma once

#include <filesystem>
#include <vector>

#include "scene/stage.hpp"

namespace earshot::apps {

/// Which scene to run, and how.
struct SceneOptions {
  std::filesystem::path input;
  /// The files that the run will write. `preview` refuses a scene that reads one of them.
  std::filesystem::path output, trace;
  std::vector<std::filesystem::path> mounts;
  std::optional<Time> longest;
  std::uint64_t seed = 1;
  std::optional<warcraft3::Race> race;
  warcraft3::Edition edition = warcraft3::Edition::frozen_throne;
};

/// A scene that is ready to run. An audio file or a map is wrapped in a script that plays it.
struct Input {
  Mounts mounts;
  std::vector<std::filesystem::path> roots;  ///< What is mounted.
  Stage::MakeScript make_script;
};

/// What a silent run of a script showed. The real run does the same.
struct Preview {
  PlaybackRules rules;
  MixSetup mix;
  std::string definitions;
  std::vector<Actor> actors;           ///< Each player as they first joined.
  std::set<std::string> need_clients;  ///< Players who perform, or whose meters are read.
  Time reached{0};
  bool ended = false, uses_warcraft = false, reads_meters = false;
};

/// Runs the script to its end, or to `options.longest`. Gives up at `horizon`, or when the script
/// has done `most_work`. Fails for a mistake in it, or if a file to be written is one that it
/// reads.
[[nodiscard]] Result<Preview> preview(const SceneOptions& options, const Input& input, Time horizon,
                                      std::int64_t most_work);

/// A scene in real time may go on for ever, so only its opening is checked.
[[nodiscard]] inline Result<Preview> preview_opening(const SceneOptions& options,
                                                     const Input& input) {
  return preview(options, input, std::chrono::hours{1}, 100'000'000);
}

}  // namespace earshot::apps

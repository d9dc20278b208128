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
  Stage::MakeScript make_script;
};

[[nodiscard]] Result<Input> open_input(const ListenOptions& options);

/// What a silent run of a script showed. The real run does the same.
struct Preview {
  PlaybackRules rules;
  std::vector<Actor> cast;  ///< Each player as they first joined.
  Time reached{0};
  bool ended = false;
};

/// Runs the script to its end, or to `cut_off`, which ends it. Gives up at `horizon`, or when the
/// script has done `most_work`.
[[nodiscard]] Result<Preview> preview(const Input& input, std::optional<Time> cut_off, Time horizon,
                                      std::int64_t most_work);

/// The error for a scene that ends at time 0.
[[nodiscard]] Error never_waits(const ListenOptions& options);

}  // namespace earshot::cli

#pragma once

#include "cli/options.hpp"
#include "common/song_files.hpp"

namespace earshot::apps::cli {

/// The input, with the options that arrange a song applied.
[[nodiscard]] Result<Song> open_song(const Options& options, SongReading reading);
/// Fails if an option that only a song takes was given.
[[nodiscard]] Result<void> check_no_song_options(const Options& options);

}  // namespace earshot::apps::cli

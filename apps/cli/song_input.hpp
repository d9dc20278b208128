#pragma once

#include "commands.hpp"
#include "earshot/bank.hpp"
#include "earshot/song_file.hpp"

namespace earshot::cli {

/// By its content, or else by its name, so that a damaged song gets a song's message.
[[nodiscard]] bool is_song_file(const std::filesystem::path& path);
/// The format that a name stands for.
[[nodiscard]] std::optional<SongFormat> song_format_named(const std::filesystem::path& path);

/// `reading.name` is set here.
[[nodiscard]] Result<Song> read_song_file(const std::filesystem::path& path, SongReading reading);

/// The input, with the options that arrange a song applied.
[[nodiscard]] Result<Song> open_song(const Options& options, SongReading reading);
/// Fails if an option that only a song takes was given.
[[nodiscard]] Result<void> check_no_song_options(const Options& options);

/// A number, or a name as `earshot info` shows it.
[[nodiscard]] Result<Instrument> parse_instrument(std::string_view text);

[[nodiscard]] Result<Bank> open_bank(const Options& options);

}  // namespace earshot::cli

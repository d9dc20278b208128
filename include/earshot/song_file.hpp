#pragma once

// Converts songs from and to the bytes of song files. Nothing here reads a file or throws, and any
// thread may call these functions.

#include <functional>
#include <span>

#include "earshot/song.hpp"

namespace earshot {

/// The formats of song files.
enum class SongFormat : std::uint8_t {
  midi,    ///< A Standard MIDI File.
  mus,     ///< The Musician add-on's own format.
  muz,     ///< The `mus` format, compressed.
  base64,  ///< The `mus` format, as the text that is pasted into the add-on.
  esong,   ///< Earshot's own format, which keeps everything in a `Song`.
};

/// The maximum size of a song file, both before and after decompression.
inline constexpr std::size_t max_song_bytes = std::size_t{16} << 20;

/// Guesses a file's format from its start, which should be at least its first kilobyte. Returns
/// nothing if no format matches.
[[nodiscard]] std::optional<SongFormat> song_format_of(std::span<const std::uint8_t> head);

/// The options for `read_song`.
struct SongReading {
  /// The file's name. Messages begin with it, and it becomes the title of a MIDI file that has
  /// none.
  std::string name = "song";
  std::string encoding = "UTF-8";  ///< The encoding of titles and names, as iconv spells it.
  /// Called once with `Errc::bad_text` if any text is not in that encoding, and once with
  /// `Errc::cut_short` if a MIDI file needed repairs of any kind.
  std::function<void(const Error&)> on_problem = print_problem;
  /// Called for each kind of data in the file that a `Song` cannot hold, such as "lyrics".
  std::function<void(std::string_view)> on_loss{};
};

/// Parses a song file, whose content decides the format. Fails with `Errc::bad_song` if the file is
/// damaged beyond repair or of no known format, and with `Errc::over_limit` if it is too large.
[[nodiscard]] Result<Song> read_song(std::span<const std::uint8_t> bytes,
                                     const SongReading& reading = {});

/// The result of `write_song`.
struct SongBytes {
  std::vector<std::uint8_t> bytes;
  std::vector<std::string> losses;  ///< One phrase for each thing that the format could not hold.
};

/// Encodes a song. Musician's formats get a settings block only if the song has a crop or a track
/// setting. MIDI has no settings, so the `arranged` song is written. Fails as `check_song` does,
/// and if the song is too large for the format. Except in MIDI, text that is not UTF-8 is taken as
/// Latin-1.
[[nodiscard]] Result<SongBytes> write_song(const Song& song, SongFormat format);

/// Returns Musician's CRC of the notes, which a band uses to check that all members have the same
/// song. Names, instruments and settings do not affect it. Fails if the song is too large for
/// Musician's format.
[[nodiscard]] Result<std::uint32_t> musician_checksum(const Song& song);

}  // namespace earshot

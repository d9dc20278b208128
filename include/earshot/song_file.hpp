#pragma once

// Songs from bytes and to bytes. Nothing here reads a file or throws, and any thread may call it.

#include <functional>
#include <span>

#include "earshot/song.hpp"

namespace earshot {

enum class SongFormat : std::uint8_t {
  midi,
  mus,     ///< Musician's own.
  muz,     ///< The same, compressed.
  base64,  ///< The same, as the text that is pasted into the add-on.
  esong,   ///< Earshot's own, which loses nothing of a `Song`.
};

/// The most that a song file may hold, or inflate to.
inline constexpr std::size_t max_song_bytes = std::size_t{16} << 20;

/// Which format a file seems to be, from its first kilobyte or more.
[[nodiscard]] std::optional<SongFormat> song_format_of(std::span<const std::uint8_t> head);

struct SongReading {
  /// The file's name. It begins messages, and is the title of a MIDI file that has none.
  std::string name = "song";
  std::string encoding = "UTF-8";  ///< Of titles and names, as iconv spells it.
  /// Told once if a text is not in that encoding. Such a text keeps its bytes as they are.
  std::function<void(const Error&)> on_problem = print_problem;
  /// Told of each kind of thing in the file that a `Song` does not hold, such as "lyrics".
  std::function<void(std::string_view)> on_loss{};
};

/// The content decides the format.
[[nodiscard]] Result<Song> read_song(std::span<const std::uint8_t> bytes,
                                     const SongReading& reading = {});

struct SongBytes {
  std::vector<std::uint8_t> bytes;
  std::vector<std::string> losses;  ///< What the format could not hold, a phrase each.
};

/// Musician's formats get a settings block only if the song has a crop or a track setting. MIDI
/// has no settings, so it gets the `arranged` song.
[[nodiscard]] Result<SongBytes> write_song(const Song& song, SongFormat format);

/// Musician's CRC of the notes, by which a band knows that all have the same song. Names,
/// instruments and settings play no part. It fails for a song that is too big for that format.
[[nodiscard]] Result<std::uint32_t> musician_checksum(const Song& song);

}  // namespace earshot

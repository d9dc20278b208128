#pragma once

// Each format's reader and writer. Errors give the cause; `read_song` adds the file's name. Texts
// are read as they are in the file, and songs to write have passed `check_song`.

#include <fmt/format.h>

#include <vector>

#include "core/bytes.hpp"
#include "earshot/song_file.hpp"

namespace earshot::song {

using Buffer = std::vector<std::uint8_t>;

[[nodiscard]] inline tl::unexpected<Error> fault_at(std::size_t offset, std::string_view cause) {
  return fail(Errc::bad_song, fmt::format("at byte {}: {}", offset, cause));
}

inline void put_big(Buffer& out, std::uint64_t value, int bytes) {
  while (bytes-- > 0) out.push_back(static_cast<std::uint8_t>(value >> 8 * bytes));
}

inline void put_text(Buffer& out, std::string_view text) {
  for (const char letter : text) out.push_back(static_cast<std::uint8_t>(letter));
}

/// Such as "1 note" and "2 notes".
[[nodiscard]] inline std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// Whether the bytes hold the start of a MIDI file, perhaps inside a wrapper.
[[nodiscard]] bool is_midi(Bytes head);
[[nodiscard]] Result<Song> read_midi(Bytes file, const SongReading& reading);
[[nodiscard]] Result<SongBytes> write_midi(const Song& song);

inline constexpr std::string_view esong_magic = "ESNG";
[[nodiscard]] Result<Song> read_esong(std::span<const std::uint8_t> file);
[[nodiscard]] Buffer write_esong(const Song& song);

[[nodiscard]] Result<Song> read_mus(Bytes file);
struct MusBytes : SongBytes {
  Buffer checked;  ///< The bytes that the song's checksum covers.
};
[[nodiscard]] Result<MusBytes> write_mus(const Song& song);

[[nodiscard]] Result<Buffer> muz_to_mus(Bytes muz);
[[nodiscard]] Buffer mus_to_muz(Bytes mus);

/// Passes over white space and byte order marks, in UTF-8 or UTF-16.
[[nodiscard]] Result<Buffer> from_base64(Bytes text, std::size_t most_bytes = SIZE_MAX);
[[nodiscard]] Buffer to_base64(Bytes bytes);

/// Turns the title and the tracks' names into UTF-8.
[[nodiscard]] Result<void> decode_texts(Song& song, const SongReading& reading);
/// Whether the title and the tracks' names are valid UTF-8.
[[nodiscard]] bool has_valid_texts(const Song& song);
/// Takes each text that is not UTF-8 as Latin-1, as Musician's converter takes all text.
[[nodiscard]] Song with_valid_texts(Song song);
/// Derives the title as Musician's converter does.
[[nodiscard]] std::string title_from_file_name(std::string_view name);

[[nodiscard]] inline tl::unexpected<Error> too_big_to_write() {
  return fail(Errc::over_limit, fmt::format("the song would take over {} MB, which is the limit",
                                            max_song_bytes >> 20));
}

}  // namespace earshot::song

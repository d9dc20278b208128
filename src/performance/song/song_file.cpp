#include "performance/song/formats.hpp"

namespace earshot {
namespace {

using namespace song;

bool is_musician(Bytes head, std::string_view magic) {
  return head.has(0, magic) && head[3] >= '0' && head[3] <= '9';
}

/// Reads a song unwrapped from another format. Offsets in errors refer to the unwrapped bytes.
Result<Song> read_unwrapped(const Result<Buffer>& bytes, std::string_view state) {
  if (!bytes) return fail(bytes.error());
  auto song = read_mus(Bytes{*bytes});
  if (song) return song;
  return fail(song.error().code, fmt::format("once {}, {}", state, song.error().message));
}

Result<Song> read_any(std::span<const std::uint8_t> bytes, const SongReading& reading) {
  if (bytes.size() > max_song_bytes)
    return fail(Errc::over_limit, fmt::format("a song may have {} MB", max_song_bytes >> 20));
  const Bytes file{bytes};
  const auto format = song_format_of(bytes);
  if (!format) {
    return fault_at(0, bytes.empty() ? "the file is empty"
                                     : "this is not a MIDI file, nor a Musician song or its text");
  }
  auto song = *format == SongFormat::midi    ? read_midi(file, reading)
              : *format == SongFormat::esong ? read_esong(bytes)
              : *format == SongFormat::mus   ? read_mus(file)
              : *format == SongFormat::muz   ? read_unwrapped(muz_to_mus(file), "inflated")
                                             : read_unwrapped(from_base64(file), "decoded");
  if (!song) return song;
  if (auto done = check_song(*song).and_then([&] { return decode_texts(*song, reading); }); !done)
    return fail(done.error());
  if (*format == SongFormat::midi && song->title.empty())
    song->title = title_from_file_name(reading.name);
  return song;
}

Result<SongBytes> write_any(const Song& song, SongFormat format) {
  auto out = format == SongFormat::esong ? SongBytes{write_esong(song)}
             : format == SongFormat::midi
                 ? write_midi(song)
                 : write_mus(song).map([](MusBytes mus) {
                     return SongBytes{std::move(mus.bytes), std::move(mus.losses)};
                   });
  if (!out) return out;
  const std::size_t plain_size = out->bytes.size();
  if (format == SongFormat::muz) out->bytes = mus_to_muz(Bytes{out->bytes});
  if (format == SongFormat::base64) out->bytes = to_base64(Bytes{out->bytes});
  if (std::max(plain_size, out->bytes.size()) <= max_song_bytes) return out;
  return too_big_to_write();
}

}  // namespace

std::optional<SongFormat> song_format_of(std::span<const std::uint8_t> head) {
  const Bytes bytes{head};
  if (bytes.has(0, esong_magic)) return SongFormat::esong;
  if (is_musician(bytes, "MUS")) return SongFormat::mus;
  if (is_musician(bytes, "MUZ")) return SongFormat::muz;
  const auto decoded = from_base64(bytes, 4);
  if (decoded && is_musician(Bytes{*decoded}, "MUS")) return SongFormat::base64;
  // MIDI comes last, because its header may be anywhere.
  if (is_midi(bytes)) return SongFormat::midi;
  return std::nullopt;
}

Result<Song> read_song(std::span<const std::uint8_t> bytes, const SongReading& reading) {
  auto song = read_any(bytes, reading);
  if (song) return song;
  return fail(song.error().code, fmt::format("{}: {}", reading.name, song.error().message));
}

Result<SongBytes> write_song(const Song& song, SongFormat format) {
  if (auto checked = check_song(song); !checked) return fail(checked.error());
  // MIDI's text has no encoding, so the bytes stay for whoever knows theirs.
  if (format == SongFormat::midi || has_valid_texts(song)) return write_any(song, format);
  auto out = write_any(with_valid_texts(song), format);
  if (out) out->losses.emplace_back("the encoding of some names (now taken as Latin-1)");
  return out;
}

}  // namespace earshot

#pragma once

#include <gtest/gtest.h>

#include "earshot/song_file.hpp"
#include "support/memory_files.hpp"

namespace earshot::test {

inline const std::filesystem::path openmsx = "/usr/share/games/openttd/baseset/openmsx";

/// From pairs of hexadecimal digits. Spaces are passed over.
inline Blob hex(std::string_view digits) {
  Blob blob;
  for (std::size_t at = 0; (at = digits.find_first_not_of(' ', at)) != digits.npos; at += 2)
    blob += static_cast<char>(std::stoi(std::string{digits.substr(at, 2)}, nullptr, 16));
  return blob;
}

inline Blob big(std::uint64_t value, int bytes) {
  const Blob reversed = little(value, bytes);
  return {reversed.rbegin(), reversed.rend()};
}

/// Each track is its events, and gets an end. By default a tick is 5 ms.
inline Blob midi(const std::vector<Blob>& tracks, int format = 1, int division = 100) {
  Blob file = "MThd" + big(6, 4) + big(format, 2) + big(tracks.size(), 2) + big(division, 2);
  for (const Blob& track : tracks)
    file += "MTrk" + big(track.size() + 4, 4) + track + hex("00ff2f00");
  return file;
}

inline std::span<const std::uint8_t> bytes_of(const Blob& blob) {
  return {reinterpret_cast<const std::uint8_t*>(blob.data()), blob.size()};
}

/// It must be readable.
inline Song song_in(const Blob& blob, const SongReading& reading = {.on_problem = nullptr}) {
  auto song = read_song(bytes_of(blob), reading);
  if (!song) throw std::runtime_error{song.error().message};
  return std::move(*song);
}

inline std::string refusal_of(const Blob& blob) {
  const auto song = read_song(bytes_of(blob));
  return song ? "it was accepted" : song.error().message;
}

/// It must be writable.
inline Blob written(const Song& song, SongFormat format) {
  const auto out = write_song(song, format);
  if (!out) throw std::runtime_error{out.error().message};
  return {out->bytes.begin(), out->bytes.end()};
}

inline Note note(double start, double length, int key = 60, int velocity = 100) {
  return {Seconds{start}, Seconds{length}, static_cast<std::uint8_t>(key),
          static_cast<std::uint8_t>(velocity)};
}

inline Song song_of(std::vector<Note> notes, Instrument instrument = 0,
                    const Controls& controls = {}) {
  Song song{.tracks = {{.instrument = instrument,
                        .channel = 1,
                        .notes = std::move(notes),
                        .controls = std::make_shared<Controls>(controls)}}};
  song.length = song.notes_end();
  return song;
}

/// As `key@start+length`, in milliseconds.
inline std::string spelt(const Track& track) {
  std::string text;
  for (const Note& each : track.notes) {
    text += (text.empty() ? "" : " ") + std::to_string(each.key) + "@" +
            std::to_string(std::llround(each.start.count() * 1000)) + "+" +
            std::to_string(std::llround(each.length.count() * 1000));
  }
  return text;
}

}  // namespace earshot::test

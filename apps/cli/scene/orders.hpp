#pragma once

// What a script has a player do on their own client.

#include <string>
#include <variant>
#include <vector>

#include "earshot/files.hpp"
#include "earshot/song.hpp"
#include "earshot/sound.hpp"

namespace earshot::cli {

struct SongOrder {
  std::string song;
  std::vector<int> tracks{};              ///< Counted from 1. Empty: all of them.
  Instrument instrument = no_instrument;  ///< Like `transpose`, for all but the drums.
  int transpose = 0;
  Time from{0};
  bool with_band = false;
};
struct StopOrder {};
struct NoteOrder {
  int key = 60, velocity = Note{}.velocity;
  Instrument instrument = 0;
  Time length{0};
};
struct MuteOrder {
  PlayerId performer{};
  bool muted = true;
};
using Order = std::variant<SongOrder, StopOrder, NoteOrder, MuteOrder>;

[[nodiscard]] Result<Song> read_mounted_song(const Mounts& mounts, const std::string& name);
/// Fails if the song lacks one of the order's tracks.
[[nodiscard]] Result<void> check_tracks(const Song& song, const SongOrder& order);
/// The tracks have passed that check.
[[nodiscard]] Song as_ordered(Song song, const SongOrder& order);

}  // namespace earshot::cli

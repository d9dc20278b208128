#pragma once

// The units and marks that Musician's files and chunks share.

#include <cmath>
#include <cstdint>
#include <vector>

#include "earshot/song.hpp"

namespace earshot::song {

inline constexpr double ticks_per_second = 240, units_per_second = 42.5;
inline constexpr double longest_note_seconds = 1530;
inline constexpr int lowest_playable_key = 12, highest_playable_key = 108;

inline constexpr std::uint8_t durations_mode = 0x10, live_mode = 0x20;
/// In a key byte: a two-byte duration follows, or in live mode, the note begins.
inline constexpr std::uint8_t key_flag = 0x80;
/// In place of a key byte: time moves on by as much as a time field can hold.
inline constexpr std::uint8_t spacer = 0xff;
inline constexpr std::uint32_t spacer_ticks = 0xffff;

/// A live file's events of one tick are read this far apart, so that they keep their order.
inline constexpr Seconds live_event_spacing{1e-10};
inline constexpr std::int64_t live_places_per_tick = 0x10000;

namespace flag {
inline constexpr unsigned has_instrument = 1, muted = 2, solo = 4, accent = 8;
}

/// Returns the song with the tracks and lengths that Musician would give it. Musician has no banks,
/// so the variations of an instrument share a track.
[[nodiscard]] Song with_musician_tracks(Song song);

/// Returns the crop that the add-on gives a song that has none: its notes, in whole hundredths of a
/// second.
[[nodiscard]] Crop automatic_crop(const Song& song);

/// Rounds halves upwards, whatever the sign.
[[nodiscard]] inline std::int64_t round_up_halves(double value) {
  return static_cast<std::int64_t>(std::floor(value + 0.5));
}

/// Returns a crop's ends in hundredths of a second, rounded outward.
[[nodiscard]] inline std::pair<std::int64_t, std::int64_t> in_hundredths(Crop crop) {
  constexpr double slack = 1e-6;  // Or 0.29 s would be 28 hundredths.
  return {std::llround(std::floor(crop.from.count() * 100 + slack)),
          std::llround(std::ceil(crop.to.count() * 100 - slack))};
}

/// Returns a number that sorts live events by tick, and then in the order of the file that they
/// came from. A time that no live file gave has its tick's first place.
[[nodiscard]] inline std::int64_t live_place(Seconds time) {
  const std::int64_t tick = round_up_halves(time.count() * ticks_per_second);
  const std::int64_t rank = round_up_halves(
      (time - Seconds{static_cast<double>(tick) / ticks_per_second}) / live_event_spacing);
  return tick * live_places_per_tick + (rank > 0 && rank < live_places_per_tick ? rank : 0);
}

}  // namespace earshot::song

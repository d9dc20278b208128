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

namespace flag {
inline constexpr unsigned has_instrument = 1, muted = 2, solo = 4, accent = 8;
}

/// Rounds halves upwards, whatever the sign.
[[nodiscard]] inline std::int64_t round_up_halves(double value) {
  return static_cast<std::int64_t>(std::floor(value + 0.5));
}

}  // namespace earshot::song

#pragma once

#include "earshot/song.hpp"

namespace earshot::song {

/// The range of `levelling_decibels`.
inline constexpr int least_levelling = -12, most_levelling = 39;

/// The gain that brings a song on a General MIDI SoundFont to the usual loudness. It is estimated
/// from all tracks, muted or not, so that the members of a band keep their balance.
[[nodiscard]] int levelling_decibels(const Song& song);
/// The greatest gain that leaves these notes bearable. A listener holds a performer to it.
[[nodiscard]] int safe_decibels(const Song& song);

}  // namespace earshot::song

#pragma once

// Musician has no bends: a note is ended and struck again wherever its bend reaches another
// semitone.

#include "performance/song/musician.hpp"

namespace earshot::song {

[[nodiscard]] inline Curve in_semitones(const Curve& bend) {
  Curve semitones{static_cast<float>(round_up_halves(bend.at(Seconds::min())))};
  for (const auto& [at, value] : bend.points())
    semitones.set(at, static_cast<float>(round_up_halves(value)));
  return semitones;
}

/// Calls `take(start, length, key)` for each slice, for as long as that returns true.
template <class Take>
void for_each_slice(const std::vector<Note>& notes, const Curve& semitones, const Take& take) {
  for (Note rest : notes) {
    const Seconds end = rest.end();
    for (bool more = true; more;) {
      const Seconds next = semitones.next_change(rest.start);
      more = next < end - Seconds{1e-9};
      if (!take(rest.start, more ? next - rest.start : rest.length,
                rest.key + static_cast<int>(semitones.at(rest.start))))
        return;
      if (more) rest = {next, end - next, rest.key};
    }
  }
}

}  // namespace earshot::song

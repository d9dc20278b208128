#pragma once

#include <algorithm>

#include "earshot/song.hpp"

namespace earshot::song {

/// The note transposed and cut at the span's end, if any of it is played.
[[nodiscard]] inline std::optional<Note> as_played(Note note, const TrackSettings& settings,
                                                   Crop span, bool is_cropped) {
  const int key = note.key + settings.transpose;
  if (key < 0 || key > 127 || (is_cropped && note.start >= span.to) || note.end() < span.from)
    return std::nullopt;
  note.key = static_cast<std::uint8_t>(key);
  note.length = std::min(note.length, span.to - note.start);
  return note;
}

}  // namespace earshot::song

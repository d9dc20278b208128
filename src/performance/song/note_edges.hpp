#pragma once

#include <algorithm>
#include <vector>

#include "earshot/song.hpp"

namespace earshot::song {

struct NoteEdge {
  std::int64_t tick = 0;
  const Note* note = nullptr;
  bool on = false;
};

/// Notes as on and off events, ordered so that readers pair them up again: at one tick, earlier
/// notes end before later ones begin.
template <class ToTick>
[[nodiscard]] std::vector<NoteEdge> note_edges(const std::vector<Note>& notes,
                                               const ToTick& to_tick) {
  std::vector<NoteEdge> edges;
  for (const Note& note : notes) {
    edges.push_back({to_tick(note.start), &note, true});
    edges.push_back({to_tick(note.end()), &note, false});
  }
  std::ranges::stable_sort(edges, {}, &NoteEdge::tick);
  return edges;
}

}  // namespace earshot::song

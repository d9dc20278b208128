#pragma once

#include <gtest/gtest.h>

#include "performance/chunks/chunker.hpp"

namespace earshot::test {

/// Each is decoded alone.
inline std::vector<song::Chunk> chunks_of(const Song& song, const PerformanceBudget& budget = {}) {
  std::vector<song::Chunk> chunks;
  for (song::Chunker chunker{song, budget}; !chunker.is_done();) {
    const std::vector<std::uint8_t> bytes = chunker.next();
    EXPECT_LE(bytes.size(), std::min(song::span_bytes_for(budget), song::Chunk::most_bytes));
    chunks.push_back(song::decode_chunk(Bytes{bytes}).value());
  }
  return chunks;
}

inline std::vector<Note> notes_in(const std::vector<song::Chunk>& chunks, int track) {
  std::vector<Note> notes;
  for (const song::Chunk& chunk : chunks) {
    for (const song::Chunk::Part& part : chunk.parts) {
      if (part.track != track) continue;
      for (const song::Chunk::Strike& strike : part.notes) notes.push_back(chunk.note_of(strike));
    }
  }
  return notes;
}

}  // namespace earshot::test

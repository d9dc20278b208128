#pragma once

#include <algorithm>
#include <cstdint>

#include "assets/headers/file_window.hpp"

namespace earshot {

/// Whether the bytes at `at` could be the header of a RIFF chunk.
[[nodiscard]] inline bool is_riff_chunk(FileWindow& file, std::uint64_t at) {
  const Bytes header = file.view(at, 8);
  return header.size() == 8 &&
         std::ranges::all_of(header.sub(0, 4).text(), [](char c) { return c >= ' ' && c <= '~'; });
}

/// Where the chunk after the one from `begin` to `end` starts. Chunks are padded to an even size,
/// but some writers forget.
[[nodiscard]] inline std::uint64_t next_riff_chunk(FileWindow& file, std::uint64_t begin,
                                                   std::uint64_t end) {
  const bool padded =
      (end - begin) % 2 == 1 && (file.view(end, 1)[0] == 0 || !is_riff_chunk(file, end));
  return end + (padded ? 1 : 0);
}

}  // namespace earshot

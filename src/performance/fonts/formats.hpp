#pragma once

#include "performance/fonts/chunk_reader.hpp"
#include "performance/fonts/font_builder.hpp"

namespace earshot::font {

/// Reads an SF2 or SF3 file into the builder, which is also told of any failure.
void read_sf2(ChunkReader& file, FontBuilder& font);
/// Does the same for a DLS file.
void read_dls(ChunkReader& file, FontBuilder& font);

[[nodiscard]] inline bool is_playable_rate(std::uint32_t rate) {
  return rate > 0 && rate <= AudioInfo::max_rate;
}

/// The error for a chunk that is needed, and is cut short or absent.
[[nodiscard]] Error missing_chunk(const ChunkList& top, std::string_view what);

}  // namespace earshot::font

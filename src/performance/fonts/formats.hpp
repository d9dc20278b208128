#pragma once

#include "performance/fonts/chunk_reader.hpp"
#include "performance/fonts/font_builder.hpp"

namespace earshot::font {

/// Reads an SF2 or SF3 file into the builder, which is also told of any failure.
void read_sf2(ChunkReader& file, FontBuilder& font);

/// The error for a chunk that is needed, and is cut short or absent.
[[nodiscard]] Error missing_chunk(const ChunkList& top, std::string_view what);

}  // namespace earshot::font

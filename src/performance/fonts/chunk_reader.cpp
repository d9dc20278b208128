#include "performance/fonts/chunk_reader.hpp"

#include <algorithm>

#include "assets/headers/riff.hpp"
#include "performance/fonts/limits.hpp"

namespace earshot::font {

Chunk ChunkList::operator[](std::string_view id) const {
  const auto found = std::ranges::find_if(chunks, [&](const Chunk& each) { return each.is(id); });
  return found == chunks.end() ? Chunk{} : *found;
}

Chunk ChunkReader::root() {
  const std::uint64_t stated = window_.view(4, 4).little(0, 4);
  return {.body = {12, window_.size()}, .cut_short = 8 + stated > window_.size()};
}

ChunkList ChunkReader::children(const Chunk& list) {
  ChunkList children{.chunks = {}, .cut_short = list.cut_short};
  for (std::uint64_t at = list.body.begin; at + 8 <= list.body.end && is_riff_chunk(window_, at);) {
    if (++chunks_seen_ > chunk_limit.most) return {};
    const Bytes header = window_.view(at, 12);
    const std::uint64_t stated_end = at + 8 + header.little(4, 4);
    const std::uint64_t end = std::min(stated_end, list.body.end);
    const bool is_list = header.has(0, "LIST") && at + 12 <= end;
    // A list may count a last byte of padding that was never written.
    Chunk chunk{.header = at,
                .body = {at + (is_list ? 12 : 8), end},
                .cut_short = stated_end > window_.size() + (is_list ? 1 : 0)};
    header.sub(is_list ? 8 : 0).text().copy(chunk.name.data(), chunk.name.size());
    children.chunks.push_back(chunk);
    at = next_riff_chunk(window_, at, end);
  }
  return children;
}

Bytes ChunkReader::view(const Chunk& chunk, std::uint64_t most) {
  if (chunk.body.size() == 0) return {};
  return window_.view(chunk.body.begin, std::min(chunk.body.size(), most));
}

std::optional<Error> ChunkReader::failure() const {
  if (chunks_seen_ > chunk_limit.most) return chunk_limit.error();
  return window_.failure();
}

}  // namespace earshot::font

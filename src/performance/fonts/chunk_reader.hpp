#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "assets/headers/layout.hpp"

namespace earshot::font {

/// A RIFF chunk. A list goes by its type, and its body starts after that.
struct Chunk {
  std::array<char, 4> name{};
  std::uint64_t header = 0;  ///< Where the chunk starts.
  ByteRange body{};          ///< As much as lies within its parent.
  bool cut_short = false;    ///< Whether it claims to go on past the end of the file.

  [[nodiscard]] bool is(std::string_view id) const {
    return id == std::string_view{name.data(), name.size()};
  }
};

struct ChunkList {
  std::vector<Chunk> chunks;
  bool cut_short = false;  ///< Whether the list claims to go on past the end of the file.

  /// The first chunk of that name, or an empty one.
  [[nodiscard]] Chunk operator[](std::string_view id) const;
};

/// Walks the chunks of a font. After a failure, everything reads as empty.
class ChunkReader {
 public:
  explicit ChunkReader(File& file) : window_{file} {}

  /// The outermost chunk. Its stated length is often wrong, so it runs to the end of the file.
  [[nodiscard]] Chunk root();
  /// Stops at the first bytes that are not a chunk.
  [[nodiscard]] ChunkList children(const Chunk& list);
  /// Up to `most` bytes of the body, valid until the next call.
  [[nodiscard]] Bytes view(const Chunk& chunk, std::uint64_t most = FileWindow::max_view);
  [[nodiscard]] std::optional<Error> failure() const;

 private:
  FileWindow window_;
  std::size_t chunks_seen_ = 0;
};

}  // namespace earshot::font

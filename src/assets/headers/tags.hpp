#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assets/headers/layout.hpp"

namespace earshot {

/// Collects LOOPSTART, LOOPLENGTH and LOOPEND from a file's tags, and FLAC's channel mask.
class AudioTags {
 public:
  void add(std::string_view key, std::string_view value);
  /// `comments` starts at the vendor string's length.
  void add_vorbis_comments(Bytes comments);
  /// The loop's end may lie past the end of the file.
  [[nodiscard]] std::optional<LoopPoints> points(int rate) const;
  /// A WAV channel mask, or 0.
  [[nodiscard]] std::uint32_t speakers() const { return speakers_; }

 private:
  std::string start_, length_, end_;
  std::uint32_t speakers_ = 0;
};

/// The offset after any ID3v2 tags at `offset`.
[[nodiscard]] std::uint64_t skip_id3v2(FileWindow& file, std::uint64_t offset, AudioTags& tags);

/// `range` without the ID3v1 and APE tags at its end.
[[nodiscard]] ByteRange without_trailing_tags(FileWindow& file, ByteRange range);

}  // namespace earshot

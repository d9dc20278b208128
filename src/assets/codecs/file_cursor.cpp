#include "assets/codecs/file_cursor.hpp"

#include <algorithm>

namespace earshot {

FileCursor::FileCursor(std::unique_ptr<File> file, ByteRange range,
                       std::span<const ByteRange> hidden)
    : file_{std::move(file)} {
  const auto add = [this](ByteRange piece) {
    size_ += static_cast<std::int64_t>(piece.size());
    if (piece.size() > 0) pieces_.push_back({size_, piece.end});
  };
  for (const ByteRange& each : hidden) {
    add({range.begin, each.begin});
    range.begin = each.end;
  }
  add(range);
}

std::int64_t FileCursor::read(void* into, std::int64_t count) {
  std::int64_t done = 0;
  for (auto piece = std::ranges::upper_bound(pieces_, position_, {}, &Piece::end);
       piece != pieces_.end() && done < count; ++piece) {
    const std::int64_t left = piece->end - position_;
    const auto wanted = static_cast<std::size_t>(std::min(count - done, left));
    const auto got = checked_read(*file_, piece->end_in_file - left,
                                  {static_cast<std::uint8_t*>(into) + done, wanted});
    if (!got) failure_ = got.error();
    position_ += static_cast<std::int64_t>(got.value_or(0));
    done += static_cast<std::int64_t>(got.value_or(0));
    if (got.value_or(0) < wanted) break;
  }
  return done;
}

}  // namespace earshot

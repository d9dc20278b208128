#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>

#include "assets/files/host_calls.hpp"
#include "assets/headers/layout.hpp"
#include "earshot/decoder.hpp"

namespace earshot {

/// Part of a file with a read position, which is what C decoding libraries want.
class FileCursor {
 public:
  FileCursor(std::unique_ptr<File> file, ByteRange range) : file_{std::move(file)}, range_{range} {}

  [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(range_.size()); }
  [[nodiscard]] std::int64_t position() const { return position_; }
  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }

  /// A failed read looks like the end of the file, and its error is kept in `failure`.
  std::int64_t read(void* into, std::int64_t count) {
    count = std::min(count, size() - position_);
    if (count <= 0) return 0;
    const auto got =
        checked_read(*file_, range_.begin + position_,
                     {static_cast<std::uint8_t*>(into), static_cast<std::size_t>(count)});
    if (!got) failure_ = got.error();
    count = static_cast<std::int64_t>(got.value_or(0));
    position_ += count;
    return count;
  }

  /// Like `lseek`.
  std::int64_t seek(std::int64_t offset, int whence) {
    offset += whence == SEEK_CUR ? position_ : whence == SEEK_END ? size() : 0;
    return offset < 0 ? -1 : position_ = offset;
  }

  /// The cursor behind a library's callback argument.
  static FileCursor& from(void* cursor) { return *static_cast<FileCursor*>(cursor); }

 private:
  std::unique_ptr<File> file_;
  ByteRange range_;
  std::int64_t position_ = 0;
  std::optional<Error> failure_;
};

using OpenedDecoder = Result<std::unique_ptr<Decoder>>;

// The cursor must outlive the decoder. Errors do not name the file.
[[nodiscard]] OpenedDecoder open_wav_decoder(FileCursor& cursor, const Layout& layout);
[[nodiscard]] OpenedDecoder open_mpeg_decoder(FileCursor& cursor, const Layout& layout);
[[nodiscard]] OpenedDecoder open_vorbis_decoder(FileCursor& cursor, const Layout& layout);
[[nodiscard]] OpenedDecoder open_opus_decoder(FileCursor& cursor, const Layout& layout);
[[nodiscard]] OpenedDecoder open_flac_decoder(FileCursor& cursor, const Layout& layout);

}  // namespace earshot

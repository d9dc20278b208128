#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "assets/files/host_calls.hpp"
#include "assets/headers/layout.hpp"

namespace earshot {

/// Part of a file with a read position, which is what C decoding libraries want.
class FileCursor {
 public:
  /// Leaves out the `hidden` ranges, which lie in order inside `range`.
  FileCursor(std::unique_ptr<File> file, ByteRange range, std::span<const ByteRange> hidden = {});

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::int64_t position() const { return position_; }
  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }
  /// Lets a decoder say why it gives no more audio.
  void set_failure(Error cause) { failure_ = std::move(cause); }

  /// A failed read looks like the end of the file, and its error is kept in `failure`.
  std::int64_t read(void* into, std::int64_t count);

  /// Like `lseek`.
  std::int64_t seek(std::int64_t offset, int whence) {
    offset += whence == SEEK_CUR ? position_ : whence == SEEK_END ? size() : 0;
    return offset < 0 ? -1 : position_ = offset;
  }

  /// The cursor behind a library's callback argument.
  static FileCursor& from(void* cursor) { return *static_cast<FileCursor*>(cursor); }

 private:
  struct Piece {
    std::int64_t end;
    std::uint64_t end_in_file;
  };

  std::unique_ptr<File> file_;
  std::vector<Piece> pieces_;
  std::int64_t size_ = 0, position_ = 0;
  std::optional<Error> failure_;
};

}  // namespace earshot

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "earshot/files.hpp"

namespace earshot {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> system_failure() {
  return fail(Errc::unreadable, "cannot be read: " + std::generic_category().message(errno));
}

class DiskFile final : public File {
 public:
  DiskFile(std::ifstream stream, std::uint64_t size) : stream_{std::move(stream)}, size_{size} {}

  [[nodiscard]] std::uint64_t size() const override { return size_; }

  Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
    if (offset >= size_) return 0;
    stream_.clear();
    if (offset != position_) stream_.seekg(static_cast<std::streamoff>(offset));
    stream_.read(reinterpret_cast<char*>(into.data()), std::ssize(into));
    position_ = offset + stream_.gcount();
    if (stream_.bad()) return system_failure();
    return static_cast<std::size_t>(stream_.gcount());
  }

 private:
  std::ifstream stream_;
  std::uint64_t size_;
  std::uint64_t position_ = 0;  // Seeking drops the stream's buffer, so skip it when reading on.
};

class MemoryFile final : public File {
 public:
  explicit MemoryFile(std::shared_ptr<const std::vector<std::uint8_t>> bytes)
      : bytes_{std::move(bytes)} {}

  [[nodiscard]] std::uint64_t size() const override { return bytes_->size(); }

  Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
    if (offset >= size()) return 0;
    const std::size_t count = std::min<std::uint64_t>(into.size(), size() - offset);
    std::copy_n(bytes_->data() + offset, count, into.data());
    return count;
  }

 private:
  std::shared_ptr<const std::vector<std::uint8_t>> bytes_;
};

}  // namespace

Result<std::unique_ptr<File>> open_disk_file(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) return fail(Errc::not_found, "no such file");
  if (fs::is_directory(status)) return fail(Errc::unreadable, "is a folder, not a file");
  // Opening a pipe or a device could block for ever.
  if (!error && !fs::is_regular_file(status)) return fail(Errc::unreadable, "is not a plain file");
  const std::uint64_t size = fs::file_size(path, error);
  if (error) return fail(Errc::unreadable, "cannot be read: " + error.message());
  std::ifstream stream{path, std::ios::binary};
  if (!stream) return system_failure();
  return std::make_unique<DiskFile>(std::move(stream), size);
}

Result<std::vector<std::uint8_t>> read_whole(File& file, std::size_t most_bytes) {
  if (file.size() > most_bytes) {
    return fail(Errc::over_limit,
                fmt::format("it has {} bytes and the limit is {}", file.size(), most_bytes));
  }
  std::vector<std::uint8_t> bytes(file.size());
  return file.read(0, bytes).map([&](std::size_t count) {
    bytes.resize(count);
    return std::move(bytes);
  });
}

std::unique_ptr<File> open_memory_file(std::shared_ptr<const std::vector<std::uint8_t>> bytes) {
  return std::make_unique<MemoryFile>(std::move(bytes));
}

}  // namespace earshot

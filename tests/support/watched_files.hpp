#pragma once

#include <atomic>
#include <thread>

#include "support/memory_files.hpp"

namespace earshot::test {

/// Files that count the bytes read by the thread that made them, and by the others.
class WatchedFiles final : public Mount {
 public:
  [[nodiscard]] Result<std::unique_ptr<File>> open(const AssetName& name) const override {
    return files.open(name).map([this](std::unique_ptr<File> file) -> std::unique_ptr<File> {
      return std::make_unique<Watched>(std::move(file), *this);
    });
  }

  MemoryFiles files;
  mutable std::atomic<std::size_t> read_here{0}, read_elsewhere{0};

 private:
  struct Watched final : File {
    Watched(std::unique_ptr<File> opened, const WatchedFiles& from)
        : file{std::move(opened)}, mount{from} {}

    [[nodiscard]] std::uint64_t size() const override { return file->size(); }
    Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
      const bool is_here = std::this_thread::get_id() == mount.thread_;
      (is_here ? mount.read_here : mount.read_elsewhere) += into.size();
      return file->read(offset, into);
    }

    std::unique_ptr<File> file;
    const WatchedFiles& mount;
  };

  std::thread::id thread_ = std::this_thread::get_id();
};

}  // namespace earshot::test

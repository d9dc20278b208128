#pragma once

// Files that live in memory. The benchmarks use this too.

#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "earshot/files.hpp"

namespace earshot::test {

/// A file's bytes. Strings are easy to join and cut.
using Blob = std::string;

inline Blob little(std::uint64_t value, int bytes = 4) {
  Blob blob;
  for (int i = 0; i < bytes; ++i) blob += static_cast<char>(value >> (8 * i));
  return blob;
}

inline Blob chunk(const char* id, const Blob& body) {
  return id + little(body.size()) + body + Blob(body.size() % 2, '\0');
}

inline Blob riff(const Blob& chunks) { return chunk("RIFF", "WAVE" + chunks); }

inline Blob format_chunk(int tag, int channels, int rate, int bits) {
  const int block = channels * bits / 8;
  return chunk("fmt ", little(tag, 2) + little(channels, 2) + little(rate) +
                           little(std::uint64_t{1} * rate * block) + little(block, 2) +
                           little(bits, 2));
}

/// `last` is the last frame of the loop.
inline Blob sampler_chunk(int first, int last) {
  return chunk("smpl", Blob(28, '\0') + little(1) + Blob(12, '\0') + little(first) + little(last) +
                           Blob(8, '\0'));
}

inline Blob float_wav(std::span<const float> samples, int rate = 48'000, int channels = 1,
                      const Blob& more = {}) {
  const Blob data(reinterpret_cast<const char*>(samples.data()), samples.size_bytes());
  return riff(format_chunk(3, channels, rate, 32) + chunk("data", data) + more);
}

inline Blob pak(const std::vector<std::pair<std::string, Blob>>& files) {
  Blob data;
  Blob directory;
  for (const auto& [name, blob] : files) {
    directory +=
        name + Blob(56 - name.size(), '\0') + little(12 + data.size()) + little(blob.size());
    data += blob;
  }
  return "PACK" + little(12 + data.size()) + little(directory.size()) + data + directory;
}

inline std::unique_ptr<File> open_blob(const Blob& blob) {
  return open_memory_file(
      std::make_shared<const std::vector<std::uint8_t>>(blob.begin(), blob.end()));
}

/// A host's own reader.
class MemoryFiles final : public Mount {
 public:
  void add(const std::string& name, const Blob& blob) {
    const std::scoped_lock lock{mutex_};
    files_[AssetName::parse(name).value().key()] =
        std::make_shared<const std::vector<std::uint8_t>>(blob.begin(), blob.end());
  }
  [[nodiscard]] int opens(const std::string& name) const {
    const std::scoped_lock lock{mutex_};
    return opens_[name];
  }

  [[nodiscard]] Result<std::unique_ptr<File>> open(const AssetName& name) const override {
    if (before_open) before_open(name.key());
    const std::scoped_lock lock{mutex_};
    ++opens_[name.key()];
    const auto found = files_.find(name.key());
    if (found == files_.end()) return fail(Errc::not_found, "no such file");
    return open_memory_file(found->second);
  }

  /// Runs on the thread that opens, so it can make the reader slow.
  std::function<void(const std::string&)> before_open;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const std::vector<std::uint8_t>>> files_;
  mutable std::map<std::string, int> opens_;
};

inline Mounts mounts_of(std::shared_ptr<const Mount> mount) {
  Mounts mounts;
  mounts.add(std::move(mount));
  return mounts;
}

}  // namespace earshot::test

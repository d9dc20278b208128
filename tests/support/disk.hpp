#pragma once

#include <filesystem>
#include <optional>

#include "support/memory_files.hpp"
#include "support/signal.hpp"

namespace earshot::test {

/// A new folder, removed with all that it holds when this goes.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
    return path_ / name;
  }
  void write(const std::string& name, const Blob& blob) const;

 private:
  std::filesystem::path path_;
};

[[nodiscard]] Blob read_blob(const std::filesystem::path& path);

/// Floats as a sound device is given them, less any that is not whole yet.
[[nodiscard]] inline Signal raw_samples(const Blob& bytes) {
  Signal all(bytes.size() / sizeof(float));
  bytes.copy(reinterpret_cast<char*>(all.data()), all.size() * sizeof(float));
  return all;
}

/// The folder that EARSHOT_VECTORS names, if it is set.
[[nodiscard]] std::optional<std::filesystem::path> vectors_folder();

/// `format` is libsndfile's.
[[nodiscard]] Blob encode(View interleaved, int rate, int channels, int format);

/// Decoded by libsndfile, as a second opinion.
struct Recording {
  int rate = 0, channels = 0, format = 0;
  Signal samples;
};
[[nodiscard]] Recording read_recording(const std::filesystem::path& path);

}  // namespace earshot::test

#pragma once

#include <sndfile.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "earshot/result.hpp"

namespace earshot::cli {

/// Writes stereo audio as float WAV, FLAC or Ogg Vorbis, by the path's extension. Whatever is at
/// the path stays as it is until `finish` succeeds.
class AudioWriter {
 public:
  /// A WAV that turns out over 4 GB is RF64. Knowing `most_frames` spares the others a longer
  /// header.
  [[nodiscard]] static Result<std::unique_ptr<AudioWriter>> create(
      const std::filesystem::path& path, int rate, std::optional<std::int64_t> most_frames);
  AudioWriter(const AudioWriter&) = delete;
  AudioWriter& operator=(const AudioWriter&) = delete;
  ~AudioWriter();

  [[nodiscard]] Result<void> write(std::span<const float> interleaved);
  [[nodiscard]] Result<void> finish();

 private:
  explicit AudioWriter(std::filesystem::path path) : path_{std::move(path)} {}
  [[nodiscard]] Result<void> flush();
  [[nodiscard]] tl::unexpected<Error> failure(std::string_view cause) const;

  std::filesystem::path path_, target_, temporary_;
  SNDFILE* file_ = nullptr;
  std::vector<float> buffer_;
};

}  // namespace earshot::cli

#pragma once

#include <sndfile.h>

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "earshot/result.hpp"

namespace earshot::cli {

/// Writes stereo audio as float WAV, FLAC or Ogg Vorbis, by the path's extension. Whatever is at
/// the path stays as it is until `finish` succeeds.
class AudioWriter {
 public:
  /// `most_frames` decides between WAV and RF64, which fewer programs read.
  [[nodiscard]] static Result<std::unique_ptr<AudioWriter>> create(
      const std::filesystem::path& path, int rate, std::int64_t most_frames);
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

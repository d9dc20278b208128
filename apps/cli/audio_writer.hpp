#pragma once

#include <sndfile.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "staged_file.hpp"

namespace earshot::cli {

/// Writes audio as float WAV, FLAC or Ogg Vorbis, by the path's extension. Whatever is at
/// the path stays as it is until `finish` succeeds.
class AudioWriter {
 public:
  /// A WAV that turns out over 4 GB is RF64. Knowing `most_frames` spares the others a longer
  /// header.
  [[nodiscard]] static Result<std::unique_ptr<AudioWriter>> create(
      const std::filesystem::path& path, int rate, std::optional<std::int64_t> most_frames,
      int channels = 2);
  AudioWriter(const AudioWriter&) = delete;
  AudioWriter& operator=(const AudioWriter&) = delete;
  ~AudioWriter();

  [[nodiscard]] Result<void> write(std::span<const float> interleaved);
  /// Completes the file, but does not yet put it in its place.
  [[nodiscard]] Result<void> close();
  [[nodiscard]] Result<void> finish();

 private:
  explicit AudioWriter(std::unique_ptr<StagedFile> staged) : staged_{std::move(staged)} {}
  [[nodiscard]] Result<void> flush();

  std::unique_ptr<StagedFile> staged_;
  SNDFILE* file_ = nullptr;
  std::vector<float> buffer_;
};

}  // namespace earshot::cli

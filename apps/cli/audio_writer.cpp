#include "audio_writer.hpp"

#include <algorithm>

#include "input.hpp"

namespace earshot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_samples = 1 << 14;
constexpr std::int64_t most_wav_frames = (UINT32_MAX - 1024) / (2 * sizeof(float));

int format_for(const fs::path& path, std::int64_t frames) {
  if (has_extension(path, ".flac")) return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
  if (has_extension(path, ".ogg")) return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
  if (!has_extension(path, ".wav")) return 0;
  return (frames > most_wav_frames ? SF_FORMAT_RF64 : SF_FORMAT_WAV) | SF_FORMAT_FLOAT;
}

}  // namespace

Result<std::unique_ptr<AudioWriter>> AudioWriter::create(const fs::path& path, int rate,
                                                         std::optional<std::int64_t> most_frames,
                                                         int channels) {
  auto staged = StagedFile::create(path);
  if (!staged) return fail(staged.error());
  SF_INFO info{.samplerate = rate,
               .channels = channels,
               .format = format_for(path, most_frames.value_or(INT64_MAX))};
  if (info.format == 0) return (*staged)->failure("its name must end in .wav, .flac or .ogg");

  std::unique_ptr<AudioWriter> writer{new AudioWriter{std::move(*staged)}};
  writer->file_ = sf_open(writer->staged_->temporary().c_str(), SFM_WRITE, &info);
  if (writer->file_ == nullptr) {
    return writer->staged_->failure(sf_error(nullptr) == SF_ERR_SYSTEM
                                        ? std::generic_category().message(errno)
                                        : sf_strerror(nullptr));
  }
  // That chunk holds the time of day, and two renders of one scene should be the same bytes.
  sf_command(writer->file_, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  sf_command(writer->file_, SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
  double quality = 0.6;
  if (has_extension(path, ".ogg")) {
    sf_command(writer->file_, SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
  }
  return writer;
}

AudioWriter::~AudioWriter() {
  if (file_ != nullptr) sf_close(file_);
}

Result<void> AudioWriter::write(std::span<const float> interleaved) {
  while (!interleaved.empty()) {
    const auto part = interleaved.first(std::min(interleaved.size(), buffer_samples));
    interleaved = interleaved.subspan(part.size());
    buffer_.insert(buffer_.end(), part.begin(), part.end());
    if (auto flushed = buffer_.size() < buffer_samples ? Result<void>{} : flush(); !flushed)
      return flushed;
  }
  return {};
}

Result<void> AudioWriter::flush() {
  const bool written =
      sf_write_float(file_, buffer_.data(), std::ssize(buffer_)) == std::ssize(buffer_);
  buffer_.clear();
  if (!written || sf_error(file_) != SF_ERR_NO_ERROR) return staged_->failure(sf_strerror(file_));
  return {};
}

Result<void> AudioWriter::close() {
  if (file_ == nullptr) return {};
  if (auto flushed = flush(); !flushed) return flushed;
  if (const int code = sf_close(std::exchange(file_, nullptr)); code != 0)
    return staged_->failure(sf_error_number(code));
  return {};
}

Result<void> AudioWriter::finish() {
  return close().and_then([this] { return staged_->commit(); });
}

}  // namespace earshot::cli

#include "audio_writer.hpp"

#include <fmt/format.h>
#include <unistd.h>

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
                                                         std::optional<std::int64_t> most_frames) {
  std::unique_ptr<AudioWriter> writer{new AudioWriter{path}};
  SF_INFO info{.samplerate = rate,
               .channels = 2,
               .format = format_for(path, most_frames.value_or(INT64_MAX))};
  if (info.format == 0) return writer->failure("its name must end in .wav, .flac or .ogg");

  std::error_code error;
  writer->target_ = fs::weakly_canonical(path, error);
  if (error) return writer->failure(error.message());
  if (const auto status = fs::status(writer->target_, error);
      fs::exists(status) && !fs::is_regular_file(status)) {
    return writer->failure("it exists and is not a plain file");
  }
  writer->temporary_ = writer->target_.parent_path() / fmt::format(".earshot-{}.part", getpid());
  writer->file_ = sf_open(writer->temporary_.c_str(), SFM_WRITE, &info);
  if (writer->file_ == nullptr) {
    return writer->failure(sf_error(nullptr) == SF_ERR_SYSTEM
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
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

Result<void> AudioWriter::write(std::span<const float> interleaved) {
  buffer_.insert(buffer_.end(), interleaved.begin(), interleaved.end());
  return buffer_.size() < buffer_samples ? Result<void>{} : flush();
}

Result<void> AudioWriter::flush() {
  const bool written =
      sf_write_float(file_, buffer_.data(), std::ssize(buffer_)) == std::ssize(buffer_);
  buffer_.clear();
  if (!written || sf_error(file_) != SF_ERR_NO_ERROR) return failure(sf_strerror(file_));
  return {};
}

Result<void> AudioWriter::finish() {
  if (auto flushed = flush(); !flushed) return flushed;
  if (const int code = sf_close(std::exchange(file_, nullptr)); code != 0)
    return failure(sf_error_number(code));
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) return failure(error.message());
  return {};
}

tl::unexpected<Error> AudioWriter::failure(std::string_view cause) const {
  return fail(Errc::unreadable, fmt::format("cannot write {}: {}", path_.string(), cause));
}

}  // namespace earshot::cli

#include "common/sndfile_decoder.hpp"

#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <mutex>

namespace earshot::apps {
namespace {

class SndfileDecoder final : public Decoder {
 public:
  explicit SndfileDecoder(std::unique_ptr<File> file) : file_{std::move(file)} {}

  [[nodiscard]] Result<SF_INFO> open() {
    SF_VIRTUAL_IO io{
        .get_filelen = [](void* self) { return from(self).size(); },
        .seek = [](sf_count_t offset, int whence, void* self) -> sf_count_t {
          SndfileDecoder& it = from(self);
          offset += whence == SEEK_CUR ? it.offset_ : whence == SEEK_END ? it.size() : 0;
          return offset < 0 ? -1 : it.offset_ = offset;
        },
        .read =
            [](void* into, sf_count_t count, void* self) {
              SndfileDecoder& it = from(self);
              const std::span bytes{static_cast<std::uint8_t*>(into),
                                    static_cast<std::size_t>(count)};
              count = static_cast<sf_count_t>(it.file_->read(it.offset_, bytes).value_or(0));
              it.offset_ += count;
              return count;
            },
        .write = nullptr,
        .tell = [](void* self) { return from(self).offset_; }};

    // libsndfile keeps the error of the last open in a global.
    static std::mutex opening;
    const std::scoped_lock lock{opening};
    SF_INFO info{};
    sound_.reset(sf_open_virtual(&io, SFM_READ, &info, this));
    if (sound_) return info;
    return fail(Errc::bad_audio, std::string{"libsndfile cannot play it: "} + sf_strerror(nullptr));
  }

  std::int64_t read(float* into, std::int64_t frames) override {
    return sf_readf_float(sound_.get(), into, frames);
  }
  bool seek(std::int64_t frame) override { return sf_seek(sound_.get(), frame, SEEK_SET) == frame; }

 private:
  static SndfileDecoder& from(void* self) { return *static_cast<SndfileDecoder*>(self); }
  [[nodiscard]] sf_count_t size() const { return static_cast<sf_count_t>(file_->size()); }

  std::unique_ptr<File> file_;
  sf_count_t offset_ = 0;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound_{nullptr, sf_close};
};

/// libsndfile would also guess at damaged files of the built-in formats.
bool is_for_sndfile(File& file) {
  std::array<std::uint8_t, 4> head{};
  if (!file.read(0, head)) return false;
  const std::string magic{head.begin(), head.end()};
  return magic == "FORM" || magic == ".snd" || magic == "caff" || magic == "riff";
}

/// libsndfile shortens a truncated AIFF without saying so.
bool is_truncated_aiff(File& file) {
  std::array<std::uint8_t, 8> head{};
  if (!file.read(0, head) || head[0] != 'F') return false;
  std::uint64_t size = 0;
  for (const std::uint8_t byte : std::span{head}.last(4)) size = size << 8 | byte;
  return size > file.size();
}

}  // namespace

Result<DecodedFile> open_with_sndfile(std::unique_ptr<File> file) {
  if (!is_for_sndfile(*file)) return fail(Errc::bad_audio, "it is not AIFF, AU, CAF or Wave64");
  // A client reports a file that promises a frame more than it has.
  const int missing = is_truncated_aiff(*file) ? 1 : 0;
  auto decoder = std::make_unique<SndfileDecoder>(std::move(file));
  return decoder->open().map([&](const SF_INFO& info) {
    return DecodedFile{std::move(decoder), info.samplerate, info.channels, info.frames + missing};
  });
}

}  // namespace earshot::apps

#include <sndfile.h>

#include <mutex>

#include "audiofile/decoder.hpp"

namespace earshot {
namespace {

using SoundFile = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

class WavDecoder final : public Decoder {
 public:
  explicit WavDecoder(SoundFile file) : file_{std::move(file)} {}

  std::int64_t read(float* into, std::int64_t frames) override {
    return sf_readf_float(file_.get(), into, frames);
  }
  bool seek(std::int64_t frame) override { return sf_seek(file_.get(), frame, SEEK_SET) == frame; }

 private:
  SoundFile file_;
};

int sample_format(Encoding encoding) {
  switch (encoding) {
    case Encoding::unsigned8: return SF_FORMAT_PCM_U8;
    case Encoding::signed24: return SF_FORMAT_PCM_24;
    case Encoding::signed32: return SF_FORMAT_PCM_32;
    case Encoding::float32: return SF_FORMAT_FLOAT;
    case Encoding::float64: return SF_FORMAT_DOUBLE;
    case Encoding::mu_law: return SF_FORMAT_ULAW;
    case Encoding::a_law: return SF_FORMAT_ALAW;
    default: return SF_FORMAT_PCM_16;
  }
}

}  // namespace

OpenedDecoder open_wav_decoder(FileCursor& cursor, const Layout& layout) {
  SF_VIRTUAL_IO io{
      .get_filelen = [](void* file) -> sf_count_t { return FileCursor::from(file).size(); },
      .seek = [](sf_count_t offset, int whence, void* file) -> sf_count_t {
        return FileCursor::from(file).seek(offset, whence);
      },
      .read = [](void* into, sf_count_t count, void* file) -> sf_count_t {
        return FileCursor::from(file).read(into, count);
      },
      .write = nullptr,
      .tell = [](void* file) -> sf_count_t { return FileCursor::from(file).position(); }};

  // Plain samples are read raw, so that the header has one reader and one meaning.
  SF_INFO info{};
  if (layout.encoding != Encoding::adpcm) {
    info.samplerate = layout.info.rate;
    info.channels = layout.info.channels;
    info.format = SF_FORMAT_RAW | sample_format(layout.encoding) |
                  (layout.big_endian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE);
  }

  // libsndfile keeps the error of the last open in a global.
  static std::mutex opening;
  const std::scoped_lock lock{opening};
  SoundFile file{sf_open_virtual(&io, SFM_READ, &info, &cursor), sf_close};
  if (!file) return fail(Errc::bad_audio, sf_strerror(nullptr));
  if (info.channels != layout.info.channels) {
    return fail(Errc::bad_audio, "its WAV header is damaged");
  }
  return std::make_unique<WavDecoder>(std::move(file));
}

}  // namespace earshot

#include <sndfile.h>

#include <algorithm>
#include <mutex>

#include "assets/codecs/decoder.hpp"

namespace earshot {
namespace {

std::string chunk_header(std::string id, std::int64_t size) {
  for (int shift = 0; shift < 32; shift += 8) id += static_cast<char>(size >> shift);
  return id;
}

int sample_format(Encoding encoding) {
  switch (encoding) {
    case Encoding::unsigned8:
      return SF_FORMAT_PCM_U8;
    case Encoding::signed24:
      return SF_FORMAT_PCM_24;
    case Encoding::signed32:
      return SF_FORMAT_PCM_32;
    case Encoding::float32:
      return SF_FORMAT_FLOAT;
    case Encoding::float64:
      return SF_FORMAT_DOUBLE;
    case Encoding::mu_law:
      return SF_FORMAT_ULAW;
    case Encoding::a_law:
      return SF_FORMAT_ALAW;
    default:
      return SF_FORMAT_PCM_16;
  }
}

/// libsndfile never sees the file's own header, so that only one parser interprets it. Plain
/// samples are read raw. ADPCM gets a tidy header, and its last block filled up, because libsndfile
/// drops a partial one.
class WavDecoder final : public Decoder {
 public:
  WavDecoder(FileCursor& data, const Layout& layout) : data_{data}, size_{data.size()} {
    if (layout.encoding != Encoding::adpcm) {
      info_.samplerate = layout.info.rate;
      info_.channels = layout.info.channels;
      info_.format = SF_FORMAT_RAW | sample_format(layout.encoding) |
                     (layout.big_endian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE);
      return;
    }
    const std::string& format = layout.adpcm_format;
    const std::int64_t block = layout.adpcm_block_size;
    size_ = (size_ + block - 1) / block * block;
    header_ = "WAVE" + chunk_header("fmt ", std::ssize(format)) + format +
              std::string(format.size() % 2, '\0') + chunk_header("data", size_);
    header_ = chunk_header("RIFF", std::ssize(header_) + size_) + header_;
    size_ += std::ssize(header_);
  }

  [[nodiscard]] Result<void> open(int channels) {
    SF_VIRTUAL_IO io{
        .get_filelen = [](void* self) -> sf_count_t { return from(self).size_; },
        .seek = [](sf_count_t offset, int whence, void* self) -> sf_count_t {
          WavDecoder& wav = from(self);
          offset += whence == SEEK_CUR ? wav.position_ : whence == SEEK_END ? wav.size_ : 0;
          return offset < 0 ? -1 : wav.position_ = offset;
        },
        .read = [](void* into, sf_count_t count, void* self) -> sf_count_t {
          return from(self).read_bytes(static_cast<char*>(into), count);
        },
        .write = nullptr,
        .tell = [](void* self) -> sf_count_t { return from(self).position_; }};

    // libsndfile keeps the error of the last open in a global.
    static std::mutex opening;
    const std::scoped_lock lock{opening};
    file_.reset(sf_open_virtual(&io, SFM_READ, &info_, this));
    if (file_ && info_.channels == channels) return {};
    return fail(Errc::bad_audio, file_ ? "its WAV header is damaged" : sf_strerror(nullptr));
  }

  std::int64_t read(float* into, std::int64_t frames) override {
    return sf_readf_float(file_.get(), into, frames);
  }
  bool seek(std::int64_t frame) override { return sf_seek(file_.get(), frame, SEEK_SET) == frame; }

 private:
  static WavDecoder& from(void* self) { return *static_cast<WavDecoder*>(self); }

  std::int64_t read_bytes(char* into, std::int64_t count) {
    count = std::max<std::int64_t>(std::min(count, size_ - position_), 0);
    std::int64_t done = 0;
    if (position_ < std::ssize(header_)) {
      done = static_cast<std::int64_t>(header_.copy(into, count, position_));
    }
    if (done < count) {
      data_.seek(position_ + done - std::ssize(header_), SEEK_SET);
      done += data_.read(into + done, count - done);
    }
    if (data_.position() >= data_.size())
      done = std::fill_n(into + done, count - done, '\0') - into;
    position_ += done;
    return done;
  }

  FileCursor& data_;
  std::string header_;
  std::int64_t size_, position_ = 0;
  SF_INFO info_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
};

}  // namespace

OpenedDecoder open_wav_decoder(FileCursor& cursor, const Layout& layout) {
  auto decoder = std::make_unique<WavDecoder>(cursor, layout);
  if (auto opened = decoder->open(layout.info.channels); !opened) return fail(opened.error());
  return decoder;
}

}  // namespace earshot

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include "audiofile/decoder.hpp"

namespace earshot {
namespace {

class VorbisDecoder final : public Decoder {
 public:
  explicit VorbisDecoder(int channels) : channels_{channels} {}
  VorbisDecoder(const VorbisDecoder&) = delete;
  VorbisDecoder& operator=(const VorbisDecoder&) = delete;
  ~VorbisDecoder() override { ov_clear(&file_); }

  [[nodiscard]] bool open(FileCursor& cursor) {
    const ov_callbacks callbacks{
        .read_func =
            [](void* into, std::size_t size, std::size_t count, void* file) {
              return FileCursor::from(file).read(into, static_cast<std::int64_t>(size * count)) /
                     size;
            },
        .seek_func =
            [](void* file, ogg_int64_t offset, int whence) {
              return FileCursor::from(file).seek(offset, whence) < 0 ? -1 : 0;
            },
        .close_func = nullptr,
        .tell_func = [](void* file) -> long { return FileCursor::from(file).position(); }};
    // Opening a chain of streams can leave the position in its last one.
    return ov_open_callbacks(&cursor, &file_, nullptr, 0, callbacks) == 0 &&
           (ov_streams(&file_) == 1 || seek(0));
  }

  std::int64_t read(float* into, std::int64_t frames) override {
    float** planes = nullptr;
    long count = OV_HOLE;
    while (count == OV_HOLE)
      count = ov_read_float(&file_, &planes, static_cast<int>(frames), nullptr);
    if (count <= 0 || ov_info(&file_, -1)->channels != channels_) return 0;
    for (long frame = 0; frame < count; ++frame) {
      for (int channel = 0; channel < channels_; ++channel) *into++ = planes[channel][frame];
    }
    return count;
  }
  bool seek(std::int64_t frame) override { return ov_pcm_seek(&file_, frame) == 0; }

 private:
  OggVorbis_File file_{};
  int channels_;
};

}  // namespace

OpenedDecoder open_vorbis_decoder(FileCursor& cursor, const Layout& layout) {
  auto decoder = std::make_unique<VorbisDecoder>(layout.info.channels);
  if (!decoder->open(cursor)) return fail(Errc::bad_audio, "its Vorbis headers are damaged");
  return decoder;
}

}  // namespace earshot

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include <utility>
#include <vector>

#include "assets/codecs/decoder.hpp"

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
              const auto wanted = static_cast<std::int64_t>(size * count);
              return static_cast<std::size_t>(FileCursor::from(file).read(into, wanted)) / size;
            },
        .seek_func =
            [](void* file, ogg_int64_t offset, int whence) {
              return FileCursor::from(file).seek(offset, whence) < 0 ? -1 : 0;
            },
        .close_func = nullptr,
        .tell_func =
            [](void* file) { return static_cast<long>(FileCursor::from(file).position()); }};
    // Opening a chain of streams can leave the position in its last one.
    return ov_open_callbacks(&cursor, &file_, nullptr, 0, callbacks) == 0 &&
           (ov_streams(&file_) == 1 || seek(0));
  }

  std::int64_t read(float* into, std::int64_t frames) override {
    float** planes = nullptr;
    long count = 0;
    while ((count = ov_read_float(&file_, &planes, static_cast<int>(frames), nullptr)) == OV_HOLE) {
      // The library loses count of its frames at a hole, and a seek restores the count.
      const ogg_int64_t next_page = ov_raw_tell(&file_);
      if (next_page <= std::exchange(last_hole_, next_page) ||
          ov_raw_seek(&file_, next_page) != 0) {
        return 0;
      }
      position_ = ov_pcm_tell(&file_);
    }
    if (count <= 0) return 0;
    const bool is_mono = ov_info(&file_, -1)->channels == 1;
    if (!is_mono && ov_info(&file_, -1)->channels != channels_) return 0;
    for (long frame = 0; frame < count; ++frame) {
      for (int channel = 0; channel < channels_; ++channel)
        *into++ = planes[is_mono ? 0 : channel][frame];
    }
    position_ += count;
    return count;
  }
  bool seek(std::int64_t frame) override {
    last_hole_ = -1;
    if (ov_pcm_seek_page(&file_, frame) != 0) return false;
    position_ = ov_pcm_tell(&file_);
    constexpr std::int64_t block = 1024;
    std::vector<float> dropped(block * channels_);
    while (position_ < frame) {
      if (read(dropped.data(), std::min(frame - position_, block)) == 0) return false;
    }
    return true;
  }
  std::optional<std::int64_t> tell() override { return position_; }

 private:
  OggVorbis_File file_{};
  int channels_;
  ogg_int64_t last_hole_ = -1;
  // The library's own count is right only just after a seek, if the stream was cut from another.
  std::int64_t position_ = 0;
};

}  // namespace

OpenedDecoder open_vorbis_decoder(FileCursor& cursor, const Layout& layout) {
  auto decoder = std::make_unique<VorbisDecoder>(layout.info.channels);
  if (!decoder->open(cursor)) return fail(Errc::bad_audio, "its Vorbis headers are damaged");
  return decoder;
}

}  // namespace earshot

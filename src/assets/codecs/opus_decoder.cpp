#include <opusfile.h>

#include <vector>

#include "assets/codecs/decoder.hpp"

namespace earshot {
namespace {

using Handle = std::unique_ptr<OggOpusFile, void (*)(OggOpusFile*)>;

class OggOpusDecoder final : public Decoder {
 public:
  OggOpusDecoder(Handle handle, int channels) : handle_{std::move(handle)}, channels_{channels} {}

  std::int64_t read(float* into, std::int64_t frames) override {
    int count = OP_HOLE;
    while (count == OP_HOLE) {
      // A stereo chain may have mono links.
      const auto room = static_cast<int>(frames * channels_);
      count = channels_ == 2 ? op_read_float_stereo(handle_.get(), into, room)
                             : op_read_float(handle_.get(), into, room, nullptr);
    }
    const bool fits = channels_ == 2 || op_channel_count(handle_.get(), -1) == channels_;
    return count > 0 && fits ? count : 0;
  }
  bool seek(std::int64_t frame) override {
    // After the library's own 80 ms pre-roll, the error in a held note is only 20 dB down, which
    // would be audible at a loop's seam.
    constexpr std::int64_t block = 960;
    std::int64_t run_up = std::min(frame, 20 * block);
    if (op_pcm_seek(handle_.get(), frame - run_up) != 0) return false;
    std::vector<float> dropped(block * channels_);
    for (std::int64_t count = 1; run_up > 0 && count > 0; run_up -= count) {
      count = read(dropped.data(), std::min(run_up, block));
    }
    return run_up == 0;
  }

  std::optional<std::int64_t> tell() override { return op_pcm_tell(handle_.get()); }

 private:
  Handle handle_;
  int channels_;
};

}  // namespace

OpenedDecoder open_opus_decoder(FileCursor& cursor, const Layout& layout) {
  const OpusFileCallbacks callbacks{
      .read = [](void* file, unsigned char* into,
                 int count) { return static_cast<int>(FileCursor::from(file).read(into, count)); },
      .seek = [](void* file, opus_int64 offset,
                 int whence) { return FileCursor::from(file).seek(offset, whence) < 0 ? -1 : 0; },
      .tell = [](void* file) -> opus_int64 { return FileCursor::from(file).position(); },
      .close = nullptr};
  Handle handle{op_open_callbacks(&cursor, &callbacks, nullptr, 0, nullptr), op_free};
  if (!handle) return fail(Errc::bad_audio, "its Opus headers are damaged");
  return std::make_unique<OggOpusDecoder>(std::move(handle), layout.info.channels);
}

}  // namespace earshot

#include <mpg123.h>

#include "assets/codecs/decoder.hpp"

namespace earshot {
namespace {

using Handle = std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)>;

class MpegDecoder final : public Decoder {
 public:
  MpegDecoder(Handle handle, const AudioInfo& info)
      : handle_{std::move(handle)}, rate_{info.rate}, frame_size_{sizeof(float) * info.channels} {}

  std::int64_t read(float* into, std::int64_t frames) override {
    std::size_t size = 0;
    for (int status = MPG123_NEW_FORMAT; status == MPG123_NEW_FORMAT && size == 0;) {
      long rate = 0;
      if (mpg123_getformat(handle_.get(), &rate, nullptr, nullptr) != MPG123_OK || rate != rate_)
        return 0;
      status = mpg123_read(handle_.get(), into, frames * frame_size_, &size);
    }
    return static_cast<std::int64_t>(size / frame_size_);
  }
  bool seek(std::int64_t frame) override {
    return mpg123_seek(handle_.get(), frame, SEEK_SET) == frame;
  }

 private:
  Handle handle_;
  int rate_;
  std::size_t frame_size_;
};

}  // namespace

OpenedDecoder open_mpeg_decoder(FileCursor& cursor, const Layout& layout) {
  Handle handle{mpg123_new(nullptr, nullptr), mpg123_delete};
  mpg123_handle* const mpeg = handle.get();
  if (mpeg == nullptr) return fail(Errc::bad_audio, "the MP3 decoder could not start");

  // The layout does the gapless trimming, so that servers and clients agree on the length.
  mpg123_param(mpeg, MPG123_REMOVE_FLAGS, MPG123_GAPLESS | MPG123_AUTO_RESAMPLE, 0);
  mpg123_param(mpeg, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_IGNORE_INFOFRAME, 0);
  mpg123_param(mpeg, MPG123_RESYNC_LIMIT, -1, 0);
  // At low bit rates a frame borrows bits from many before it; a seek must decode those too.
  mpg123_param(mpeg, MPG123_PREFRAMES, 32, 0);
  mpg123_format_none(mpeg);
  // Allow every rate, because libmpg123 crashes if damaged data looks like a frame at a rate that
  // is not allowed.
  mpg123_format2(mpeg, 0, layout.info.channels == 1 ? MPG123_MONO : MPG123_STEREO,
                 MPG123_ENC_FLOAT_32);
  mpg123_replace_reader_handle(
      mpeg,
      [](void* file, void* into, std::size_t count) -> mpg123_ssize_t {
        return FileCursor::from(file).read(into, static_cast<std::int64_t>(count));
      },
      [](void* file, off_t offset, int whence) -> off_t {
        return FileCursor::from(file).seek(offset, whence);
      },
      nullptr);
  if (mpg123_open_handle(mpeg, &cursor) != MPG123_OK) {
    return fail(Errc::bad_audio, mpg123_strerror(mpeg));
  }
  return std::make_unique<MpegDecoder>(std::move(handle), layout.info);
}

}  // namespace earshot

#include "earshot/ffmpeg.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
}

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

namespace earshot {
namespace {

template <class T, void (*Free)(T**)>
struct Freer {
  void operator()(T* object) const { Free(&object); }
};
template <class T, void (*Free)(T**)>
using Owned = std::unique_ptr<T, Freer<T, Free>>;

void free_io(AVIOContext** io) {
  av_freep(static_cast<void*>(&(*io)->buffer));
  avio_context_free(io);
}

tl::unexpected<Error> failure(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return fail(Errc::bad_audio, std::string{"FFmpeg cannot play it: "} + text.data());
}

/// Stereo for up to two channels, and otherwise the file's own speakers. FFmpeg numbers those that
/// WAV has as WAV does, and mixes any others into 7.1.
std::uint32_t channel_mask_for(const AVChannelLayout& layout) {
  constexpr std::uint64_t wav_speakers = 2 * AV_CH_TOP_BACK_RIGHT - 1;
  if (layout.nb_channels <= 2) return AV_CH_LAYOUT_STEREO;
  AVChannelLayout usual{};
  av_channel_layout_default(&usual, layout.nb_channels);
  const AVChannelLayout& known = layout.order == AV_CHANNEL_ORDER_UNSPEC ? usual : layout;
  const bool fits = known.order == AV_CHANNEL_ORDER_NATIVE && known.u.mask <= wav_speakers;
  return static_cast<std::uint32_t>(fits ? known.u.mask : AV_CH_LAYOUT_7POINT1);
}

/// Gives the rate and the speakers that the file starts with.
class FfmpegDecoder final : public Decoder {
 public:
  explicit FfmpegDecoder(std::unique_ptr<File> file) : file_{std::move(file)} {}

  [[nodiscard]] int rate() const { return rate_; }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] std::uint32_t channel_mask() const { return channel_mask_; }
  [[nodiscard]] int channels() const { return std::popcount(channel_mask_); }

  /// Returns an FFmpeg error code, or 0.
  [[nodiscard]] int open() {
    if (const int code = start(); code < 0) return code;
    rate_ = codec_->sample_rate;
    if (rate_ <= 0) return AVERROR_INVALIDDATA;
    channel_mask_ = channel_mask_for(codec_->ch_layout);
    origin_ = stream_->start_time == AV_NOPTS_VALUE ? 0 : stream_->start_time;
    frames_ = stream_->duration > 0
                  ? av_rescale_q(stream_->duration, stream_->time_base, {1, rate_})
                  : av_rescale(std::max<std::int64_t>(format_->duration, 0), rate_, AV_TIME_BASE);
    if (frames_ > 0 && format_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM) return 0;
    frames_ = count_frames();
    return start();
  }

  std::int64_t read(float* into, std::int64_t frames) override {
    while (used_ == block_.size() && decode()) {
    }
    auto count = std::min<std::size_t>(channels() * frames, block_.size() - used_);
    std::copy_n(block_.data() + used_, count, into);
    used_ += count;
    // A container's length is often a little more than its audio's.
    if (count == 0 && position_ < frames_ && position_ + rate_ >= frames_)
      count = std::fill_n(into, channels() * frames, 0.0F) - into;
    position_ += static_cast<std::int64_t>(count / channels());
    return static_cast<std::int64_t>(count / channels());
  }

  bool seek(std::int64_t frame) override {
    if (!is_open_ && start() < 0) return false;
    // Most codecs need the packets before to be right, and a demuxer may land late.
    std::int64_t run_up = rate_;
    if (run_up < frame && !is_calibrated_ && !calibrate()) return false;
    while (run_up < frame && !(land_near(frame - run_up) && position_ <= frame)) run_up *= 4;
    if (run_up >= frame && start() < 0) return false;
    for (std::array<float, 2048> dropped{}; position_ < frame;) {
      if (read(dropped.data(),
               std::min<std::int64_t>(frame - position_, dropped.size() / channels())) == 0)
        return false;
    }
    return true;
  }

 private:
  /// How timestamps relate to the frames that are decoded from the start of the file.
  struct Clock {
    double offset = 0;        // A block's timestamp less its position, in frames.
    std::int64_t first = 0;   // The position of one block.
    std::int64_t stride = 0;  // The blocks start at multiples of this from `first`.
  };
  /// After a start or a seek, this many blocks may be trimmed or have the wrong timestamp.
  static constexpr int unsettled_blocks = 3;

  /// Opens the file afresh, since no seek restores what a decoder drops at the start.
  int start() {
    is_open_ = false;
    format_.reset();
    offset_ = 0;
    constexpr int buffer_size = 1 << 15;
    io_.reset(avio_alloc_context(static_cast<unsigned char*>(av_malloc(buffer_size)), buffer_size,
                                 0, this, on_read, nullptr, on_seek));
    AVFormatContext* format = avformat_alloc_context();
    format->pb = io_.get();
    // A playlist in a mount could otherwise have FFmpeg open other files, or the network.
    format->protocol_whitelist = av_strdup("none");
    format->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
      return AVERROR(EPERM);
    };
    if (const int code = avformat_open_input(&format, "", nullptr, nullptr); code < 0) return code;
    format_.reset(format);
    if (const int code = avformat_find_stream_info(format, nullptr); code < 0) return code;

    const AVCodec* codec = nullptr;
    const int index = av_find_best_stream(format, AVMEDIA_TYPE_AUDIO, -1, -1, &codec, 0);
    if (index < 0) return index;
    stream_ = format->streams[index];
    for (AVStream* other : std::span{format->streams, format->nb_streams}) {
      if (other != stream_) other->discard = AVDISCARD_ALL;
    }
    codec_.reset(avcodec_alloc_context3(codec));
    avcodec_parameters_to_context(codec_.get(), stream_->codecpar);
    codec_->pkt_timebase = stream_->time_base;
    if (const int code = avcodec_open2(codec_.get(), codec, nullptr); code < 0) return code;

    block_.clear();
    used_ = 0;
    position_ = 0;
    swr_close(resampler_.get());
    is_open_ = true;
    return 0;
  }

  /// Adds up the packets, for a file whose length is only a guess from its bit rate or timestamps.
  std::int64_t count_frames() {
    std::int64_t ticks = 0;
    for (; av_read_frame(format_.get(), packet_.get()) >= 0; av_packet_unref(packet_.get())) {
      if (packet_->stream_index != stream_->index) continue;
      const std::int64_t begin = packet_->pts == AV_NOPTS_VALUE ? ticks : packet_->pts - origin_;
      ticks = std::max(ticks, begin + packet_->duration);
    }
    return av_rescale_q(ticks, stream_->time_base, {1, rate_});
  }

  [[nodiscard]] double frames_per_tick() const { return av_q2d(stream_->time_base) * rate_; }
  [[nodiscard]] double block_stamp() const {
    return (static_cast<double>(block_time_) - static_cast<double>(origin_)) * frames_per_tick();
  }

  /// Timestamps leave out some codecs' delay, so they are compared with the first blocks'
  /// positions.
  bool calibrate() {
    constexpr int blocks = 40;
    if (start() < 0) return false;
    Clock clock;
    double lowest = HUGE_VAL, highest = -HUGE_VAL;
    for (int block = 0; block < blocks && decode(); ++block) {
      if (block == unsettled_blocks) clock.first = position_;
      if (block >= unsettled_blocks && block_time_ != AV_NOPTS_VALUE) {
        lowest = std::min(lowest, block_stamp() - static_cast<double>(position_));
        highest = std::max(highest, block_stamp() - static_cast<double>(position_));
        clock.stride = std::gcd(clock.stride, position_ - clock.first);
      }
      position_ += std::ssize(block_) / channels();
    }
    if (lowest <= highest) clock.offset = (lowest + highest) / 2;
    clock_ = clock;
    is_calibrated_ = true;
    return true;
  }

  /// Seeks to about `frame`, and works out the position from a timestamp.
  bool land_near(std::int64_t frame) {
    const std::int64_t time = origin_ + av_rescale_q(frame, {1, rate_}, stream_->time_base);
    if (av_seek_frame(format_.get(), stream_->index, time, AVSEEK_FLAG_BACKWARD) < 0) return false;
    avcodec_flush_buffers(codec_.get());
    for (int block = 0; block <= unsettled_blocks || block_time_ == AV_NOPTS_VALUE; ++block) {
      if (!decode()) return false;
    }
    const double position = block_stamp() - clock_.offset;
    if (!(std::abs(position) < 0x1p48)) return false;
    position_ = std::llround(position);
    if (clock_.stride == 0) return true;
    // Some containers round timestamps to milliseconds, but blocks start only at certain frames.
    const double strides =
        static_cast<double>(position_ - clock_.first) / static_cast<double>(clock_.stride);
    const std::int64_t nearest = clock_.first + std::llround(strides) * clock_.stride;
    if (static_cast<double>(std::abs(nearest - position_)) <= 2 * frames_per_tick())
      position_ = nearest;
    return true;
  }

  static int on_read(void* self, std::uint8_t* into, int count) {
    auto& decoder = *static_cast<FfmpegDecoder*>(self);
    const auto got = decoder.file_->read(decoder.offset_, {into, static_cast<std::size_t>(count)});
    decoder.offset_ += static_cast<std::int64_t>(got.value_or(0));
    return !got ? AVERROR(EIO) : *got == 0 ? AVERROR_EOF : static_cast<int>(*got);
  }
  static std::int64_t on_seek(void* self, std::int64_t offset, int whence) {
    auto& decoder = *static_cast<FfmpegDecoder*>(self);
    const auto size = static_cast<std::int64_t>(decoder.file_->size());
    whence &= ~AVSEEK_FORCE;
    if (whence == AVSEEK_SIZE) return size;
    offset += whence == SEEK_CUR ? decoder.offset_ : whence == SEEK_END ? size : 0;
    return offset < 0 ? AVERROR(EINVAL) : decoder.offset_ = offset;
  }

  /// Fills `block_` with the next frames.
  bool decode() {
    block_.clear();
    used_ = 0;
    if (!is_open_) return false;
    for (int code = 0; (code = avcodec_receive_frame(codec_.get(), frame_.get())) != 0;) {
      if (code == AVERROR_EOF) return false;
      if (av_read_frame(format_.get(), packet_.get()) < 0) {
        if (avcodec_send_packet(codec_.get(), nullptr) < 0) return false;
      } else {
        if (packet_->stream_index == stream_->index)
          avcodec_send_packet(codec_.get(), packet_.get());
        av_packet_unref(packet_.get());
      }
    }
    block_time_ = frame_->best_effort_timestamp;
    return convert();
  }

  bool convert() {
    const Owned<AVFrame, av_frame_free> converted{av_frame_alloc()};
    // The resampler would lower mono by 3 dB in making it stereo.
    const bool doubles = frame_->ch_layout.nb_channels == 1 && channels() == 2;
    av_channel_layout_from_mask(&converted->ch_layout, doubles ? AV_CH_LAYOUT_MONO : channel_mask_);
    if (frame_->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
      av_channel_layout_default(&frame_->ch_layout, frame_->ch_layout.nb_channels);
    converted->format = AV_SAMPLE_FMT_FLT;
    converted->sample_rate = rate_;
    if (swr_convert_frame(resampler_.get(), converted.get(), frame_.get()) < 0) {
      swr_close(resampler_.get());  // The format has changed in mid-file.
      if (swr_convert_frame(resampler_.get(), converted.get(), frame_.get()) < 0) return false;
    }
    const auto* const samples = reinterpret_cast<const float*>(converted->data[0]);
    const int count = channels() * converted->nb_samples;
    for (int i = 0; i < count; ++i) block_.push_back(samples[doubles ? i / 2 : i]);
    return true;
  }

  std::unique_ptr<File> file_;
  std::int64_t offset_ = 0;
  Owned<AVIOContext, free_io> io_;
  Owned<AVFormatContext, avformat_close_input> format_;
  Owned<AVCodecContext, avcodec_free_context> codec_;
  Owned<AVPacket, av_packet_free> packet_{av_packet_alloc()};
  Owned<AVFrame, av_frame_free> frame_{av_frame_alloc()};
  Owned<SwrContext, swr_free> resampler_{swr_alloc()};
  AVStream* stream_ = nullptr;
  bool is_open_ = false, is_calibrated_ = false;
  int rate_ = 0;
  std::uint32_t channel_mask_ = 0;
  std::int64_t origin_ = 0, frames_ = 0, position_ = 0, block_time_ = 0;
  Clock clock_;
  std::vector<float> block_;
  std::size_t used_ = 0;
};

}  // namespace

Result<DecodedFile> open_with_ffmpeg(std::unique_ptr<File> file) {
  auto decoder = std::make_unique<FfmpegDecoder>(std::move(file));
  if (const int code = decoder->open(); code < 0) return failure(code);
  DecodedFile opened{.rate = decoder->rate(),
                     .channels = decoder->channels(),
                     .frames = decoder->frames(),
                     .channel_mask = decoder->channel_mask()};
  opened.decoder = std::move(decoder);
  return opened;
}

}  // namespace earshot

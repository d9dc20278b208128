#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "assets/headers/layout.hpp"
#include "assets/headers/riff.hpp"

namespace earshot {
namespace {

constexpr std::uint32_t tag_pcm = 0x01, tag_ms_adpcm = 0x02, tag_float = 0x03, tag_a_law = 0x06,
                        tag_mu_law = 0x07, tag_ima_adpcm = 0x11, tag_mpeg = 0x50, tag_mp3 = 0x55,
                        tag_extensible = 0xfffe;

struct Format {
  std::uint32_t tag = 0, channels = 0, rate = 0, block_size = 0, bits = 0, speakers = 0;
};

/// The chunks that matter, gathered in one walk because they may come in any order.
class Chunks {
 public:
  Chunks(FileWindow& file, ByteRange range)
      : file_{file}, range_{range}, big_endian_{file.view(range.begin, 4).has(0, "RIFX")} {
    for (std::uint64_t at = range.begin + 12; is_riff_chunk(file_, at);)
      at = next_riff_chunk(file_, at, read_chunk(at));
  }

  [[nodiscard]] bool big_endian() const { return big_endian_; }
  [[nodiscard]] bool has_cue() const { return first_cue_.has_value(); }
  [[nodiscard]] bool cut_short() const { return cut_short_; }
  [[nodiscard]] const std::optional<Format>& format() const { return format_; }
  [[nodiscard]] const std::optional<ByteRange>& data() const { return data_; }
  [[nodiscard]] LoopDirection loop_direction() const { return loop_direction_; }
  [[nodiscard]] std::int64_t stated_frames() const { return stated_frames_; }

  [[nodiscard]] std::optional<LoopPoints> loop() const {
    if (sampler_loop_ || !first_cue_) return sampler_loop_;
    const auto length = cue_lengths_.find(first_cue_->id);
    return LoopPoints{first_cue_->frame, length == cue_lengths_.end()
                                             ? INT64_MAX
                                             : first_cue_->frame + length->second};
  }

 private:
  struct Cue {
    std::uint32_t id;
    std::int64_t frame;
  };

  [[nodiscard]] std::uint32_t number(Bytes bytes, std::size_t at, std::size_t count = 4) const {
    return big_endian_ ? bytes.big(at, count) : bytes.little(at, count);
  }

  /// Returns where the chunk ends.
  std::uint64_t read_chunk(std::uint64_t at) {
    const std::uint64_t size = number(file_.view(at, 8), 4);
    const Bytes chunk = file_.view(at, std::min<std::uint64_t>(8 + size, 1 << 16));
    const Bytes body = chunk.sub(8, size);
    if (chunk.has(0, "data") && !data_) return read_data(at + 8, size);
    if (chunk.has(0, "fmt ") && body.size() >= 14) read_format(body);
    if (chunk.has(0, "ds64")) long_data_size_ = body.little64(8);
    if (chunk.has(0, "fact")) stated_frames_ = number(body, 0);
    if (chunk.has(0, "smpl") && number(body, 28) > 0 && body.size() >= 52) {
      // The chunk names the last frame that is played.
      sampler_loop_ = LoopPoints{number(body, 44), std::int64_t{number(body, 48)} + 1};
      const std::uint32_t type = number(body, 40);
      loop_direction_ = type <= 2 ? static_cast<LoopDirection>(type) : LoopDirection::forward;
    }
    if (chunk.has(0, "cue ") && number(body, 0) > 0 && body.size() >= 28) {
      first_cue_ = Cue{number(body, 4), number(body, 24)};
    }
    if (chunk.has(0, "LIST") && body.has(0, "adtl")) read_cue_lengths(body.sub(4));
    return at + 8 + size;
  }

  void read_format(Bytes body) {
    Format format{.tag = number(body, 0, 2),
                  .channels = number(body, 2, 2),
                  .rate = number(body, 4),
                  .block_size = number(body, 12, 2),
                  .bits = number(body, 14, 2)};
    if (format.tag == tag_extensible) {
      format.speakers = number(body, 20);
      format.tag = number(body, 24, 2);
    }
    format_ = format;
  }

  std::uint64_t read_data(std::uint64_t begin, std::uint64_t size) {
    const std::uint64_t present = range_.end - begin;
    if (size == 0xffffffff && long_data_size_ > 0) {
      size = long_data_size_;
    } else if (size == 0 ? !is_whole_chunk(begin) : size > present && is_placeholder(size)) {
      size = present;
    }
    cut_short_ = size > present;
    data_ = ByteRange{begin, begin + std::min(size, present)};
    return data_->end;
  }

  [[nodiscard]] bool is_whole_chunk(std::uint64_t at) {
    return is_riff_chunk(file_, at) && at + 8 + number(file_.view(at, 8), 4) <= range_.end;
  }

  /// Whether `size` is what FFmpeg, arecord or SoX write to a pipe, where they cannot seek back.
  [[nodiscard]] static bool is_placeholder(std::uint64_t size) {
    return size == 0xffffffff || (size >= 0x7fffef00 && size <= 0x80000000);
  }

  void read_cue_lengths(Bytes list) {
    for (std::size_t at = 0; at + 16 <= list.size();) {
      const std::size_t size = number(list, at + 4);
      const std::uint32_t length = number(list, at + 12);
      if (list.has(at, "ltxt") && length > 0) cue_lengths_.emplace(number(list, at + 8), length);
      at += 8 + size + size % 2;
    }
  }

  FileWindow& file_;
  ByteRange range_;
  bool big_endian_;
  bool cut_short_ = false;
  std::optional<Format> format_;
  std::optional<ByteRange> data_;
  std::uint64_t long_data_size_ = 0;
  std::int64_t stated_frames_ = 0;
  std::optional<LoopPoints> sampler_loop_;
  LoopDirection loop_direction_ = LoopDirection::forward;
  std::optional<Cue> first_cue_;
  std::map<std::uint32_t, std::int64_t> cue_lengths_;
};

Result<Layout> plain_layout(const Format& format, ByteRange data) {
  struct Kind {
    std::uint32_t tag, sample_size;
    Encoding encoding;
    std::string_view name;
  };
  static constexpr auto kinds = std::to_array<Kind>({
      {tag_pcm, 1, Encoding::unsigned8, "WAV (8-bit PCM)"},
      {tag_pcm, 2, Encoding::signed16, "WAV (16-bit PCM)"},
      {tag_pcm, 3, Encoding::signed24, "WAV (24-bit PCM)"},
      {tag_pcm, 4, Encoding::signed32, "WAV (32-bit PCM)"},
      {tag_float, 4, Encoding::float32, "WAV (32-bit float)"},
      {tag_float, 8, Encoding::float64, "WAV (64-bit float)"},
      {tag_mu_law, 1, Encoding::mu_law, "WAV (mu-law)"},
      {tag_a_law, 1, Encoding::a_law, "WAV (A-law)"},
  });
  // Samples may sit in wider slots, as 24 bits in 32. Any other block size is a writer's mistake.
  const std::uint32_t packed = (format.bits + 7) / 8;
  const std::uint32_t slot = format.block_size / format.channels;
  const std::uint32_t sample_size = packed == 0 || (packed == 3 && slot == 4) ? slot : packed;
  for (const Kind& kind : kinds) {
    if (kind.tag != format.tag || kind.sample_size != sample_size) continue;
    const auto frames = static_cast<std::int64_t>(data.size() / sample_size / format.channels);
    return Layout{
        .info = {.format = kind.name, .frames = frames}, .encoding = kind.encoding, .data = data};
  }
  return fail(Errc::bad_audio,
              fmt::format("WAV encoding 0x{:04x} with {} bits is not supported; save it as PCM",
                          format.tag, format.bits));
}

Result<Layout> adpcm_layout(const Format& format, ByteRange data, std::int64_t stated_frames) {
  const bool microsoft = format.tag == tag_ms_adpcm;
  const Encoding encoding = microsoft ? Encoding::ms_adpcm : Encoding::ima_adpcm;
  const auto channels = static_cast<int>(format.channels);
  const std::int64_t block_frames = adpcm_frames(encoding, channels, format.block_size);
  if (block_frames == 0 || format.bits != 4 || format.channels > 2) {
    return fail(Errc::bad_audio, "only 4-bit mono and stereo ADPCM is supported; save it as PCM");
  }
  const auto size = static_cast<std::int64_t>(data.size());
  std::int64_t frames = size / format.block_size * block_frames +
                        adpcm_frames(encoding, channels, size % format.block_size);
  // The last block is padded. Writers often get `fact` wrong, so it may only trim that block.
  if (stated_frames > std::max<std::int64_t>(frames - block_frames, 0)) {
    frames = std::min(frames, stated_frames);
  }
  return Layout{
      .info = {.format = microsoft ? "WAV (MS ADPCM)" : "WAV (IMA ADPCM)", .frames = frames},
      .encoding = encoding,
      .data = data,
      .adpcm_block_size = format.block_size};
}

}  // namespace

std::int64_t adpcm_frames(Encoding encoding, int channels, std::int64_t size) {
  const std::int64_t each = size / channels;
  if (encoding == Encoding::ms_adpcm)
    return each < 7 ? 0 : 2 + (size - std::int64_t{7} * channels) * 2 / channels;
  return each < 4 ? 0 : 1 + (each - 4) / 4 * 8;
}

Result<Layout> read_wav_layout(FileWindow& file, ByteRange range) {
  if (range.size() >= 12 && !file.view(range.begin, 12).has(8, "WAVE")) {
    return fail(Errc::bad_audio, "it is a RIFF file, but not a WAV");
  }
  const Chunks chunks{file, range};
  const std::optional<Format>& format = chunks.format();
  const std::optional<ByteRange>& data = chunks.data();
  if (!format || !data) {
    return fail(Errc::bad_audio, fmt::format("its WAV header is damaged or cut short: no {} chunk",
                                             format ? "data" : "format"));
  }
  if (format->channels == 0) return fail(Errc::bad_audio, "its WAV header says it has no channels");

  const bool is_mpeg = format->tag == tag_mp3 || format->tag == tag_mpeg;
  const bool is_adpcm = format->tag == tag_ms_adpcm || format->tag == tag_ima_adpcm;
  auto layout = is_mpeg    ? read_mpeg_layout(file, *data)
                : is_adpcm ? adpcm_layout(*format, *data, chunks.stated_frames())
                           : plain_layout(*format, *data);
  if (!layout) return layout;
  if (is_mpeg) {
    layout->info.format = "WAV (MP3)";
  } else {
    layout->info.rate = static_cast<int>(std::min<std::uint32_t>(format->rate, INT32_MAX));
    layout->info.channels = static_cast<int>(format->channels);
    layout->speakers = format->speakers;
  }
  layout->big_endian = chunks.big_endian();
  layout->info.loop = chunks.loop();
  layout->loop_direction = chunks.loop_direction();
  layout->info.has_cue = chunks.has_cue();
  layout->info.cut_short |= chunks.cut_short();
  return layout;
}

}  // namespace earshot

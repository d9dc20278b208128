#include <algorithm>
#include <bit>

#include "assets/headers/layout.hpp"
#include "assets/headers/tags.hpp"

namespace earshot {
namespace {

struct StreamInfo {
  std::uint32_t block_size = 0, rate = 0, channels = 0, bits = 0;
  std::int64_t frames = 0;  // 0: not stated.
};

template <class Word, Word Polynomial>
Word add_to_crc(Word crc, std::uint32_t byte) {
  constexpr int top = 8 * sizeof(Word) - 1;
  std::uint32_t value = crc ^ byte << (top - 7);
  for (int bit = 0; bit < 8; ++bit) value = value << 1 ^ ((value >> top & 1) * Polynomial);
  return static_cast<Word>(value);
}

bool is_sync(Bytes bytes) { return bytes[0] == 0xff && (bytes[1] & 0xfe) == 0xf8; }

/// The stream's sample count up to the end of `frame`, if `frame` starts with a valid header.
std::optional<std::int64_t> samples_through(Bytes frame, const StreamInfo& stream) {
  const std::uint32_t size_code = frame[2] >> 4;
  const std::uint32_t rate_code = frame[2] & 15;
  const std::uint32_t channel_code = frame[3] >> 4;
  if (!is_sync(frame) || size_code == 0 || rate_code == 15 || channel_code > 10)
    return std::nullopt;

  // The frame's number is coded like UTF-8.
  const int leading_ones = std::countl_one(static_cast<std::uint8_t>(frame[4]));
  if (leading_ones == 1 || leading_ones == 8) return std::nullopt;
  std::int64_t number = frame[4] & (0x7f >> leading_ones);
  std::size_t at = 5;
  for (int i = 1; i < leading_ones; ++i) number = number << 6 | (frame[at++] & 0x3f);

  std::int64_t size = 0;
  if (size_code == 6 || size_code == 7) {
    size = frame.big(at, size_code - 5) + 1;
    at += size_code - 5;
  } else {
    size = size_code == 1 ? 192 : size_code < 6 ? 144 << size_code : 1 << size_code;
  }
  at += rate_code == 12 ? 1 : rate_code > 12 ? 2 : 0;

  std::uint8_t crc = 0;
  for (std::size_t i = 0; i < at; ++i) crc = add_to_crc<std::uint8_t, 0x07>(crc, frame[i]);
  if (crc != frame[at]) return std::nullopt;
  const bool counts_samples = (frame[1] & 1) != 0;
  return (counts_samples ? number : number * stream.block_size) + size;
}

/// A frame does not state its size, so it is whole if its checksum matches at a possible end.
bool is_whole(Bytes frame, bool junk_may_follow) {
  std::uint16_t crc = 0;
  for (std::size_t at = 0; at < frame.size();) {
    crc = add_to_crc<std::uint16_t, 0x8005>(crc, frame[at++]);
    if (crc == 0 && (junk_may_follow || at + 1 >= frame.size() || is_sync(frame.sub(at)))) {
      return true;
    }
  }
  return false;
}

/// Sets the length from the last whole frame, since the header may lack it or claim too much.
void measure(FileWindow& file, ByteRange audio, const StreamInfo& stream, AudioInfo& info) {
  constexpr int most_headers_tried = 16;
  // With no stated length to fall back on, allow for a stream that has gained channels.
  const std::uint32_t channels = stream.frames > 0 ? stream.channels : 8;
  const std::uint64_t largest_frame =
      std::uint64_t{stream.block_size} * channels * (stream.bits + 1) / 8 + 1024;
  const std::uint64_t searched = std::min(audio.size(), 2 * largest_frame + (1 << 14));
  const Bytes tail = file.view(audio.end - searched, searched);

  int tried = 0;
  for (std::size_t at = tail.size(); at-- > 0 && tried < most_headers_tried;) {
    const auto through = samples_through(tail.sub(at), stream);
    if (!through || (stream.frames > 0 && *through > stream.frames)) continue;
    if (is_whole(tail.sub(at), /*junk_may_follow=*/*through == stream.frames)) {
      info.frames = *through;
      info.cut_short = stream.frames > 0 ? *through < stream.frames : tried > 0;
      return;
    }
    ++tried;
  }
  // Either no frame is whole, or so much junk follows them that only the header can say.
  info.cut_short = searched == audio.size();
  info.frames = info.cut_short ? 0 : stream.frames;
}

}  // namespace

Result<Layout> read_flac_layout(FileWindow& file, ByteRange range) {
  constexpr std::uint32_t block_stream_info = 0;
  constexpr std::uint32_t block_comments = 4;
  range = without_trailing_tags(file, range);

  StreamInfo stream;
  AudioTags tags;
  std::uint64_t at = range.begin + 4;
  for (bool last = false; !last;) {
    const std::uint32_t header = file.view(at, 4).big(0, 4);
    const std::uint32_t type = header >> 24 & 0x7f;
    const std::uint32_t size = header & 0xffffff;
    if (at + 4 + size > range.end) return fail(Errc::bad_audio, "its FLAC header is cut short");
    if (type == block_stream_info) {
      const Bytes body = file.view(at + 4, size);
      stream = {.block_size = body.big(2, 2),
                .rate = body.big(10, 3) >> 4,
                .channels = (body[12] >> 1 & 7) + 1,
                .bits = (body.big(12, 2) >> 4 & 31) + 1,
                .frames = std::int64_t{body[13] & 15} << 32 | body.big(14, 4)};
    }
    if (stream.block_size == 0) return fail(Errc::bad_audio, "its FLAC header is damaged");
    if (type == block_comments) tags.add_vorbis_comments(file.view(at + 4, size));
    last = header >> 31 != 0;
    at += 4 + size;
  }

  const auto rate = static_cast<int>(stream.rate);
  Layout layout{.info = {.format = "FLAC",
                         .rate = rate,
                         .channels = static_cast<int>(stream.channels),
                         .loop = tags.points(rate)},
                .encoding = Encoding::flac,
                .data = range};
  layout.speakers = tags.speakers();
  measure(file, {at, range.end}, stream, layout.info);
  return layout;
}

}  // namespace earshot

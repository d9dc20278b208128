#include <fmt/format.h>

#include <algorithm>

#include "assets/headers/layout.hpp"
#include "assets/headers/ogg_codec.hpp"

namespace earshot {
namespace {

// libvorbisfile opens a chain by recursion, and both libraries hold every stream's headers.
constexpr std::size_t most_streams = 1024;

struct Page {
  bool first = false, last = false;
  std::int64_t granule = -1;  // Frames through the last packet that ends here, or -1.
  std::uint32_t serial = 0;
  Bytes lacing, body;  // Valid until the file is read again.
  std::uint64_t end = 0;
  std::size_t streams_begun = 0;
};

/// Counts the first pages of streams that begin in the first `size` bytes. A decoder skips a page
/// whose checksum is wrong, and would then find any pages that lie inside it.
std::size_t count_first_pages(Bytes bytes, std::size_t size) {
  constexpr std::string_view magic{"OggS\0", 5};
  std::size_t count = 0;
  for (auto at = bytes.text().find(magic); at < size; at = bytes.text().find(magic, at + 1))
    count += (bytes[at + magic.size()] & 2) != 0 ? 1 : 0;
  return count;
}

/// The first whole page at or after `at`.
std::optional<Page> next_page(FileWindow& file, std::uint64_t at) {
  constexpr std::size_t header_size = 27;
  while (!file.view(at, 5).has(0, {"OggS\0", 5})) {
    if (file.view(++at, 1).size() == 0) return std::nullopt;
  }
  const Bytes header = file.view(at, header_size + 255);
  const std::size_t segments = header[26];
  std::size_t size = header_size + segments;
  for (std::size_t i = 0; i < segments; ++i) size += header[header_size + i];
  const Bytes with_next_magic = file.view(at, size + 5);
  const Bytes page = with_next_magic.sub(0, size);
  if (page.size() < size) return std::nullopt;
  return Page{.first = (page[5] & 2) != 0,
              .last = (page[5] & 4) != 0,
              .granule = static_cast<std::int64_t>(page.little64(6)),
              .serial = page.little(14, 4),
              .lacing = page.sub(header_size, segments),
              .body = page.sub(header_size + segments),
              .end = at + size,
              .streams_begun = count_first_pages(with_next_magic, size)};
}

/// One logical stream. A file may chain several, end to end.
class Link {
 public:
  Link(OggCodec codec, std::uint32_t serial) : codec_{std::move(codec)}, serial_{serial} {}

  [[nodiscard]] const OggCodec& codec() const { return codec_; }
  [[nodiscard]] bool owns(const Page& page) const { return page.serial == serial_ && !ended_; }
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] bool started() const { return origin_.has_value(); }
  [[nodiscard]] std::int64_t frames() const {
    return std::max<std::int64_t>(granule_ - origin_.value_or(0) - codec_.pre_skip(), 0);
  }

  /// False if the page claims more audio than the stream could hold.
  [[nodiscard]] bool add(const Page& page) {
    for (std::size_t i = 0; i < page.lacing.size(); ++i) packets_ += page.lacing[i] < 255 ? 1 : 0;
    if (!origin_) find_origin(page);
    if (origin_ && page.granule >= 0) {
      if (page.granule - *origin_ > packets_ * OggCodec::longest_packet) return false;
      granule_ = page.granule;
    }
    ended_ = page.last;
    return true;
  }

 private:
  // A stream cut out of a longer one does not count from 0.
  void find_origin(const Page& page) {
    for (std::size_t i = 0, at = 0; i < page.lacing.size(); at += page.lacing[i++]) {
      const std::string_view segment = page.body.sub(at, page.lacing[i]).text();
      if (packet_.size() < FileWindow::max_view) {
        packet_.insert(packet_.end(), segment.begin(), segment.end());
      }
      if (segment.size() == 255) continue;
      counted_ += codec_.add_packet(Bytes{packet_});
      packet_.clear();
    }
    if (counted_ > 0 && page.granule >= 0) {
      origin_ = std::max<std::int64_t>(page.granule - counted_, 0);
    }
  }

  OggCodec codec_;
  std::uint32_t serial_;
  std::vector<std::uint8_t> packet_;
  std::int64_t packets_ = 0, counted_ = 0, granule_ = 0;
  std::optional<std::int64_t> origin_;
  bool ended_ = false;
};

}  // namespace

Result<Layout> read_ogg_layout(FileWindow& file, ByteRange range) {
  Layout layout{.data = {range.begin, range.begin}};
  AudioInfo& info = layout.info;
  std::optional<Link> link;
  const auto close_link = [&](const Link& closed) {
    if (info.frames == 0) info.loop = closed.codec().loop();
    info.frames += closed.frames();
  };

  std::size_t streams = 0;
  while (const auto page = next_page(file, layout.data.end)) {
    if (streams += page->streams_begun; streams > most_streams) {
      return fail(
          Errc::over_limit,
          fmt::format("it has more than {} Ogg streams; encode it again as one", most_streams));
    }
    // Other streams, such as video, may be interleaved with the audio.
    auto codec =
        page->first && (!link || link->started()) ? OggCodec::identify(page->body) : std::nullopt;
    if (codec) {
      if (link) {
        if (codec->encoding() != layout.encoding || codec->rate() != info.rate ||
            codec->channels() != info.channels) {
          return fail(Errc::bad_audio,
                      "it chains Ogg streams of different formats; save them as separate files");
        }
        close_link(*link);
      }
      layout.encoding = codec->encoding();
      info.rate = codec->rate();
      info.channels = codec->channels();
      link.emplace(std::move(*codec), page->serial);
    } else if (link && link->owns(*page) && !link->add(*page)) {
      break;
    }
    layout.data.end = page->end;
  }

  if (!link) {
    return fail(Errc::bad_audio, layout.data.size() == 0
                                     ? "its Ogg header is damaged or cut short"
                                     : "it is an Ogg file with no Vorbis or Opus audio");
  }
  close_link(*link);
  info.format = layout.encoding == Encoding::opus ? "Opus" : "Ogg Vorbis";
  info.cut_short = !link->ended();
  return layout;
}

}  // namespace earshot

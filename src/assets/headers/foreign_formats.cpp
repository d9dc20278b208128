#include "assets/headers/foreign_formats.hpp"

#include <fmt/format.h>

#include <array>

namespace earshot {
namespace {

struct Signature {
  std::size_t at;
  std::string_view bytes, format, adapter = "FFmpeg";
};

constexpr std::string_view openmpt = "libopenmpt";
constexpr auto signatures = std::to_array<Signature>({
    {8, "AIFF", "AIFF"},
    {8, "AIFC", "AIFF"},
    {0, ".snd", "Sun AU"},
    {0, "caff", "Apple CAF"},
    {0, "riff\x2e\x91\xcf\x11", "Wave64"},
    {4, "ftyp", "MP4 or M4A"},
    {0, "\x1a\x45\xdf\xa3", "Matroska or WebM"},
    {0, "\x30\x26\xb2\x75\x8e\x66\xcf\x11", "WMA or WMV"},
    {8, "AVI LIST", "AVI"},
    {0, "wvpk", "WavPack"},
    {0, "\xff\xf1", "AAC"},
    {0, "\xff\xf9", "AAC"},
    {0, "Extended Module:", "an XM tracker module", openmpt},
    {0, "IMPM", "an IT tracker module", openmpt},
    {44, "SCRM", "an S3M tracker module", openmpt},
    {1080, "M.K.", "a MOD tracker module", openmpt},
    {1080, "M!K!", "a MOD tracker module", openmpt},
    {1080, "FLT4", "a MOD tracker module", openmpt},
    {1080, "6CHN", "a MOD tracker module", openmpt},
    {1080, "8CHN", "a MOD tracker module", openmpt},
});

}  // namespace

std::optional<Error> foreign_format(FileWindow& file, std::uint64_t at) {
  for (const Signature& each : signatures) {
    if (!file.view(at + each.at, each.bytes.size()).has(0, each.bytes)) continue;
    return Error{Errc::bad_audio,
                 fmt::format("it is {}, which Earshot plays only through an adapter; use the {} "
                             "adapter, or save it as WAV, FLAC or Ogg",
                             each.format, each.adapter)};
  }
  return std::nullopt;
}

}  // namespace earshot

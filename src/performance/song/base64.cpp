#include "performance/song/formats.hpp"

namespace earshot::song {
namespace {

constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// How many bytes at `at` are filler that encodes no data.
std::size_t filler_at(Bytes text, std::size_t at) {
  using namespace std::string_view_literals;
  // The other half of each UTF-16 letter is a zero. Then come byte order marks, unusual spaces, and
  // what people put around a pasted text.
  for (const std::string_view filler :
       {" "sv, "\t"sv, "\r"sv, "\n"sv, "\0"sv, "\xef\xbb\xbf"sv, "\xff\xfe"sv, "\xfe\xff"sv,
        "\xc2\xa0"sv, "\xa0"sv, "\xe2\x80\x8b"sv, "`"sv, "\""sv, "'"sv}) {
    if (text.has(at, filler)) return filler.size();
  }
  return 0;
}

}  // namespace

Result<Buffer> from_base64(Bytes text, std::size_t most_bytes) {
  Buffer bytes;
  std::uint32_t pending = 0;
  int pending_bits = 0;
  bool padded = false;
  for (std::size_t at = 0; at < text.size() && bytes.size() < most_bytes; ++at) {
    const auto letter = static_cast<char>(text[at]);
    if (const std::size_t value = alphabet.find(letter); value != std::string_view::npos) {
      if (padded) return fault_at(at, "there is more text after the song's closing =");
      pending = pending << 6 | static_cast<std::uint32_t>(value);
      pending_bits += 6;
      if (pending_bits >= 8)
        bytes.push_back(static_cast<std::uint8_t>(pending >> (pending_bits -= 8)));
    } else if (letter == '=') {
      padded = true;
    } else if (const std::size_t filler = filler_at(text, at); filler > 0) {
      at += filler - 1;
    } else {
      return fault_at(at, fmt::format("'{}' is not part of a song's base64 text", letter));
    }
  }
  return bytes;
}

Buffer to_base64(Bytes bytes) {
  Buffer text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::uint32_t group = bytes.big(at, 3);
    for (std::size_t letter = 0; letter < 4; ++letter)
      text.push_back(at + letter <= bytes.size() ? alphabet[group >> (18 - 6 * letter) & 63] : '=');
  }
  return text;
}

}  // namespace earshot::song

#include "assets/headers/tags.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace earshot {
namespace {

constexpr std::size_t longest_tag = 256;

/// Digits with at most one point. libc++ has no `from_chars` for a double, and `strtod` follows the
/// locale.
std::optional<double> parse_decimal(std::string_view text) {
  double digits = 0;
  double divisor = 1;
  bool after_point = false;
  if (text.empty() || text == ".") return std::nullopt;
  for (const char each : text) {
    if (each == '.' && !after_point) {
      after_point = true;
      continue;
    }
    if (each < '0' || each > '9') return std::nullopt;
    digits = digits * 10 + (each - '0');
    if (after_point) divisor *= 10;
  }
  return digits / divisor;
}

/// A count of frames, or a time written as `[[h:]m:]s.s`.
std::optional<std::int64_t> parse_position(std::string_view text, int rate) {
  const bool is_time = text.find_first_of(":.") != std::string_view::npos;
  const char* const end = text.data() + text.size();
  double total = 0;
  for (const char* at = text.data();;) {
    const char* const next = std::find(at, end, ':');
    const auto part = parse_decimal({at, next});
    if (!part) return std::nullopt;
    total = total * 60 + *part;
    if (next == end) break;
    at = next + 1;
  }
  if (is_time) total *= rate;
  if (!std::isfinite(total) || total > 1e15) return std::nullopt;
  return std::llround(total);
}

/// A hexadecimal number after `0x`. Anything else gives 0.
std::uint32_t parse_mask(std::string_view text) {
  std::uint32_t mask = 0;
  if (text.starts_with("0x") || text.starts_with("0X"))
    std::from_chars(text.data() + 2, text.data() + text.size(), mask, 16);
  return mask;
}

std::uint32_t seven_bit_size(Bytes bytes) {
  return (bytes[0] & 0x7f) << 21 | (bytes[1] & 0x7f) << 14 | (bytes[2] & 0x7f) << 7 |
         (bytes[3] & 0x7f);
}

/// A TXXX frame: an encoding byte, a key, a terminator, a value. Loop tags are plain ASCII, so
/// of UTF-16 only the ASCII characters are kept.
void add_user_text(Bytes frame, AudioTags& tags) {
  const std::size_t width = frame[0] == 1 || frame[0] == 2 ? 2 : 1;
  std::string text;
  for (std::size_t at = 1; at + width <= frame.size(); at += width) {
    const std::uint32_t character = frame[at] | frame[at + width - 1];
    if (character < 0x80) text += static_cast<char>(character);
  }
  const std::size_t key_end = text.find('\0');
  if (key_end != std::string::npos) tags.add(text.substr(0, key_end), text.substr(key_end + 1));
}

void read_id3_frames(FileWindow& file, ByteRange frames, std::uint32_t version, AudioTags& tags) {
  for (std::uint64_t at = frames.begin; at + 10 <= frames.end;) {
    const Bytes frame = file.view(at, 10 + longest_tag);
    if (frame[0] == 0) return;  // Padding.
    const std::uint64_t size = version == 4 ? seven_bit_size(frame.sub(4)) : frame.big(4, 4);
    if (frame.has(0, "TXXX")) add_user_text(frame.sub(10, size), tags);
    at += 10 + size;
  }
}

}  // namespace

void AudioTags::add(std::string_view key, std::string_view value) {
  if (key.size() > longest_tag || value.size() > longest_tag) return;
  std::string name;
  for (const char c : key) {
    if (c != '_' && c != '-') name += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  }
  std::string position{value};
  std::erase_if(position, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
  if (name == "LOOPSTART") start_ = position;
  if (name == "LOOPLENGTH") length_ = position;
  if (name == "LOOPEND") end_ = position;
  if (name == "WAVEFORMATEXTENSIBLECHANNELMASK") speakers_ = parse_mask(value);
}

void AudioTags::add_vorbis_comments(Bytes comments) {
  std::size_t at = std::size_t{8} + comments.little(0, 4);
  for (std::uint32_t left = comments.little(at - 4, 4); left > 0 && at < comments.size(); --left) {
    const std::string_view comment = comments.sub(at + 4, comments.little(at, 4)).text();
    const std::size_t equals = comment.find('=');
    if (equals != std::string_view::npos)
      add(comment.substr(0, equals), comment.substr(equals + 1));
    at += 4 + comment.size();
  }
}

std::optional<LoopPoints> AudioTags::points(int rate) const {
  const auto start = parse_position(start_, rate);
  const std::int64_t length = parse_position(length_, rate).value_or(0);
  const std::int64_t end = parse_position(end_, rate).value_or(0);
  if (length > 0) return LoopPoints{start.value_or(0), start.value_or(0) + length};
  if (end > 0) return LoopPoints{start.value_or(0), end};
  if (start) return LoopPoints{*start, INT64_MAX};
  return std::nullopt;
}

std::uint64_t skip_id3v2(FileWindow& file, std::uint64_t offset, AudioTags& tags) {
  for (;;) {
    const Bytes header = file.view(offset, 10);
    if (!header.has(0, "ID3")) return offset;
    const std::uint32_t version = header[3];
    const bool has_footer = version == 4 && (header[5] & 0x10) != 0;
    const ByteRange frames{offset + 10, offset + 10 + seven_bit_size(header.sub(6))};
    if (version >= 3) read_id3_frames(file, frames, version, tags);
    offset = frames.end + (has_footer ? 10 : 0);
  }
}

ByteRange without_trailing_tags(FileWindow& file, ByteRange range) {
  constexpr std::uint64_t id3v1_size = 128;
  constexpr std::uint64_t ape_footer_size = 32;
  if (range.size() >= id3v1_size && file.view(range.end - id3v1_size, 3).has(0, "TAG")) {
    range.end -= id3v1_size;
  }
  if (range.size() >= ape_footer_size) {
    const Bytes footer = file.view(range.end - ape_footer_size, ape_footer_size);
    const bool has_header = (footer[23] & 0x80) != 0;
    const std::uint64_t size = footer.little(12, 4) + (has_header ? ape_footer_size : 0);
    if (footer.has(0, "APETAGEX") && size <= range.size()) range.end -= size;
  }
  return range;
}

}  // namespace earshot

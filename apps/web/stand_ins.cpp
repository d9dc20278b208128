// Debian has no WebAssembly build of utf8proc or zlib. These are the few calls that songs make.

#include <utf8proc.h>

#include <array>
#include <bit>

#include "page.hpp"
#include "performance/song/formats.hpp"

namespace {

/// The least character that needs each count of bytes.
constexpr std::array<utf8proc_int32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};

}  // namespace

utf8proc_ssize_t utf8proc_iterate(const utf8proc_uint8_t* str, utf8proc_ssize_t strlen,
                                  utf8proc_int32_t* codepoint_ref) {
  const int ones = std::countl_one(str[0]);
  const int size = std::max(ones, 1);
  if (ones == 1 || ones > 4 || (strlen >= 0 && strlen < size)) return UTF8PROC_ERROR_INVALIDUTF8;
  utf8proc_int32_t character = str[0] & 0x7f >> ones;
  for (int at = 1; at < size; ++at) {
    if (std::countl_one(str[at]) != 1) return UTF8PROC_ERROR_INVALIDUTF8;
    character = character << 6 | (str[at] & 0x3f);
  }
  if (character < least[size] || character > 0x10ffff || character >> 11 == 0xd800 >> 11)
    return UTF8PROC_ERROR_INVALIDUTF8;
  *codepoint_ref = character;
  return size;
}

utf8proc_ssize_t utf8proc_encode_char(utf8proc_int32_t codepoint, utf8proc_uint8_t* dst) {
  const auto size = std::ranges::upper_bound(least, codepoint) - least.begin() - 1;
  for (auto at = size - 1; at > 0; --at, codepoint >>= 6)
    dst[at] = static_cast<utf8proc_uint8_t>(0x80 | (codepoint & 0x3f));
  dst[0] = static_cast<utf8proc_uint8_t>(size == 1 ? codepoint : 0xff00 >> size | codepoint);
  return size;
}

/// It tells only control characters from the rest.
utf8proc_category_t utf8proc_category(utf8proc_int32_t codepoint) {
  return codepoint < 0x20 || (codepoint >= 0x7f && codepoint < 0xa0) ? UTF8PROC_CATEGORY_CC
                                                                     : UTF8PROC_CATEGORY_CN;
}

utf8proc_int32_t utf8proc_toupper(utf8proc_int32_t c) { return page_upper_case(c); }

namespace earshot {

void print_problem(const Error& /*problem*/) {}

Result<song::Buffer> song::muz_to_mus(Bytes /*muz*/) {
  return fail(Errc::bad_song, "this page does not read compressed Musician songs");
}

/// The page never asks for that format.
song::Buffer song::mus_to_muz(Bytes /*mus*/) { std::abort(); }

}  // namespace earshot

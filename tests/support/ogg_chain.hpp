#pragma once

#include <ogg/ogg.h>
#include <sndfile.h>

#include "support/disk.hpp"

namespace earshot::test {

/// So many streams of 480 frames, end to end. `codec` is libsndfile's.
inline Blob ogg_chain(int codec, std::size_t streams) {
  constexpr std::size_t serial_at = 14, segments_at = 26;
  Blob stream = encode(sine(500, 0.01), 48'000, 1, SF_FORMAT_OGG | codec);
  auto* const bytes = reinterpret_cast<unsigned char*>(stream.data());
  Blob chain;
  for (std::size_t serial = 1; serial <= streams; ++serial, chain += stream) {
    for (std::size_t at = 0; at < stream.size();) {
      ogg_page page{.header = bytes + at, .header_len = 27 + bytes[at + segments_at]};
      page.body = page.header + page.header_len;
      for (long index = 27; index < page.header_len; ++index) page.body_len += page.header[index];
      little(serial).copy(&stream[at + serial_at], 4);
      ogg_page_checksum_set(&page);
      at += page.header_len + page.body_len;
    }
  }
  return chain;
}

}  // namespace earshot::test

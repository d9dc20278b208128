#pragma once

#include "assets/codecs/audio_reader.hpp"
#include "support/memory_files.hpp"
#include "support/signal.hpp"

namespace earshot::test {

inline Result<AudioInfo> info_of(const Blob& blob) {
  return read_audio_info(*open_blob(blob), "test");
}

inline Result<AudioReader> reader_of(const Blob& blob) {
  return read_layout(*open_blob(blob), "test").and_then([&](const Layout& layout) {
    return AudioReader::open(open_blob(blob), layout, "test");
  });
}

struct Stereo {
  Signal left, right;
};

inline Stereo read_frames(AudioReader& reader, std::int64_t first, std::int64_t count) {
  Signal mid(count);
  Signal side(count);
  reader.read(first, mid, side);
  Stereo ears;
  for (std::int64_t i = 0; i < count; ++i) {
    ears.left.push_back(mid[i] + side[i]);
    ears.right.push_back(mid[i] - side[i]);
  }
  return ears;
}

/// Throws unless every frame that the headers promise can be decoded.
inline Stereo decode(const Blob& blob) {
  auto reader = reader_of(blob);
  if (!reader) throw std::runtime_error{reader.error().message};
  Stereo ears = read_frames(*reader, 0, reader->info().frames);
  if (const auto& problem = reader->problem()) throw std::runtime_error{problem->message};
  return ears;
}

}  // namespace earshot::test

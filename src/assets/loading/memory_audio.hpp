#pragma once

#include <memory>
#include <vector>

#include "assets/codecs/audio_reader.hpp"

namespace earshot {

/// Encoded audio that is held in memory. Copies share the bytes. Any thread.
struct MemoryAudio {
  std::shared_ptr<const std::vector<std::uint8_t>> bytes;
  Layout layout;

  [[nodiscard]] Result<AudioReader> open(const AssetName& name) const {
    return AudioReader::open(open_memory_file(bytes), layout, name.text());
  }
};

}  // namespace earshot

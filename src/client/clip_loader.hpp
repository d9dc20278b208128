#pragma once

#include <memory>
#include <optional>

#include "audiofile/layout.hpp"
#include "mixer/clip.hpp"

namespace earshot {

struct LoadedClip {
  Layout layout{};
  std::shared_ptr<Clip> clip{};  ///< Null if the file cannot be played.
  std::optional<Error> problem{};

  /// Whether `clip` holds only the head of a file that is to be streamed.
  [[nodiscard]] bool is_head() const { return clip->frames() < layout.info.frames; }
  [[nodiscard]] LoopPoints loop() const {
    return layout.info.loop.value_or(LoopPoints{0, layout.info.frames});
  }
};

/// Reads files into clips. Any thread.
struct ClipLoader {
  Mounts mounts;
  int output_rate = 0;
  Time longest{0};  ///< A file that is longer, or would take more bytes, is streamed.
  std::size_t most_bytes = 0;

  [[nodiscard]] LoadedClip load(const AssetName& name, bool ignore_loop_points) const;
};

}  // namespace earshot

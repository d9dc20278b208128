#pragma once

#include <memory>
#include <optional>

#include "assets/loading/memory_audio.hpp"
#include "mixer/sources/clip.hpp"

namespace earshot {

/// How a file is to be played, which changes what is stored for it.
enum class Usage : std::uint8_t {
  effect,
  merged_loop,  ///< Loops over the whole file.
  // The two kinds of loop, when the cache has no room. They are streamed from their first frame.
  uncached_loop,
  uncached_merged_loop,
  /// Silence is added at both ends. Resampling spreads each end a little, and two tracks join
  /// without a gap only if that spread is kept. Surround channels are stored too.
  music,
};

struct LoadedClip {
  AudioInfo info{};
  std::int64_t padding = 0;                      ///< Frames of silence at each end.
  std::size_t channels = downmix_channel_count;  ///< For a `FrameReader` of the file.
  std::shared_ptr<Clip> clip{};                  ///< Null if the file cannot be played.
  /// For a streamed file: opens the rest, and fails if the file has been replaced. Any thread.
  std::function<Result<AudioReader>()> reopen{};
  /// For a streamed file: whether the mounts still hold the same file. Any thread.
  std::function<bool()> is_current{};
  /// Whether another load would find something new. If it is empty, nobody can tell. Any thread.
  std::function<bool()> has_changed{};
  std::optional<Error> problem{};

  [[nodiscard]] std::int64_t frames() const { return info.frames + 2 * padding; }
  /// Whether `clip` holds only the head of a file that is to be streamed.
  [[nodiscard]] bool is_head() const { return clip && clip->frames() < frames(); }
  [[nodiscard]] LoopPoints loop() const {
    const LoopPoints points = info.loop.value_or(LoopPoints{0, info.frames});
    return {points.start + padding, points.end + padding};
  }
};

/// Reads files into clips. Any thread.
struct ClipLoader {
  Mounts mounts;
  DecoderFactory other_formats;
  int output_rate = 0;
  Time longest{0};  ///< A file that is longer, or would take more bytes, is streamed.
  std::size_t most_bytes = 0;

  [[nodiscard]] LoadedClip load(const AssetName& name, Usage usage) const;
  [[nodiscard]] LoadedClip load(const AssetName& name, Usage usage, const MemoryAudio& audio) const;
  /// The approximate maximum size of an effect's clip, in bytes.
  [[nodiscard]] std::size_t largest_clip() const;

 private:
  [[nodiscard]] LoadedClip decode(const AssetName& name, Usage usage,
                                  Result<AudioReader> reader) const;
  [[nodiscard]] bool is_streamed(const Layout& layout, Usage usage) const;
};

}  // namespace earshot

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "earshot/files.hpp"
#include "earshot/result.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// A loop plays frames `start` to `end - 1`, then `start` again.
struct LoopPoints {
  std::int64_t start = 0, end = 0;
  bool operator==(const LoopPoints&) const = default;
};

struct AudioInfo {
  static constexpr int max_rate = 768'000;
  static constexpr int max_channels = 64;

  std::string_view format;  ///< Such as "WAV (16-bit PCM)" or "Ogg Vorbis".
  int rate = 0;
  int channels = 0;
  std::int64_t frames = 0;         ///< As many as are heard, whatever the header claims.
  std::optional<LoopPoints> loop;  ///< Used only when a sound is asked to loop.
  bool has_cue = false;    ///< A WAV with a cue point, which some games take as an order to loop.
  bool cut_short = false;  ///< The file ends before its audio does.

  [[nodiscard]] Time duration() const { return to_time(frames, rate); }
};

/// Reads a file's headers, with no decoder. The content decides the format; `name` is only for
/// messages. Any thread.
[[nodiscard]] Result<AudioInfo> read_audio_info(File& file, std::string_view name);

/// The notice to give for a file whose `cut_short` is set. Any thread.
[[nodiscard]] Error cut_short_notice(std::string_view name, const AudioInfo& info);

}  // namespace earshot

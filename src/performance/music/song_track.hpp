#pragma once

#include "assets/headers/layout.hpp"
#include "earshot/song.hpp"

namespace earshot {

/// A song file as audio, whose frame 0 is the start of the song's span.
struct SongTrack {
  /// The rate of a song's frames where there is no client to give one.
  static constexpr int usual_rate = 48'000;

  /// Whether the file begins as a song does.
  [[nodiscard]] static bool recognises(File& file);
  /// Errors do not name the file.
  [[nodiscard]] static Result<SongTrack> read(File& file);

  [[nodiscard]] std::int64_t frame_of(Seconds song_time, int rate) const;
  [[nodiscard]] Layout layout(int rate) const;

  Song song;
  Crop span;
  std::optional<Error> repairs{};
};

}  // namespace earshot

#pragma once

#include <deque>

#include "performance/music/song_track.hpp"
#include "performance/sampler/local_songs.hpp"

namespace earshot {

/// Renders a song's frames in order, on a mixer of its own, and loads samples as it goes.
class SongRenderer {
 public:
  /// The track must outlive the renderer.
  SongRenderer(const SongTrack& track, const ClientOptions& options);

  /// Loads the song's first note, and fails if the bank gives an error and no sound.
  [[nodiscard]] Result<void> try_bank();
  /// Takes effect at the next `seek`, which must come before the next `render`.
  void repeat(LoopPoints loop);
  void seek(std::int64_t frame);
  /// Fills interleaved stereo frames.
  void render(std::span<float> out);

  [[nodiscard]] const std::optional<Error>& problem() const { return problem_; }

 private:
  /// One time through the song, or through its loop.
  struct Round {
    std::unique_ptr<LocalSong> song;
    std::int64_t silent_at = 0;
  };

  /// The song with only the notes that start in these frames.
  [[nodiscard]] std::shared_ptr<const Song> notes_within(LoopPoints frames) const;
  [[nodiscard]] std::unique_ptr<LocalSong> play(std::shared_ptr<const Song> song, std::int64_t from,
                                                OutputFrame at);
  [[nodiscard]] Seconds time_of(std::int64_t frame) const;
  /// How many frames before this one a seek must render.
  [[nodiscard]] std::int64_t run_up_to(std::int64_t frame) const;
  void restart(std::int64_t frame);
  void start_due_rounds();
  void update();
  void skip(std::int64_t frames);

  const SongTrack& track_;
  int rate_, levelling_;
  std::int64_t tail_;
  std::optional<Error> problem_;
  Problems problems_;
  Mixer mixer_;
  Sampler sampler_;

  std::optional<LoopPoints> loop_;
  std::shared_ptr<const Song> opening_, repeated_;  // The notes of the first round, and of others.
  std::deque<Round> rounds_;
  std::int64_t next_round_ = 0;
  bool must_restart_ = true;
  std::int64_t position_ = 0;     // The next frame to render.
  std::int64_t first_frame_ = 0;  // Where rendering last restarted.
  OutputFrame origin_;            // Where the mixer's output has the track's frame 0.
  OutputFrame next_update_;
};

}  // namespace earshot

#pragma once

#include "core/slot_map.hpp"
#include "performance/sampler/note_scheduler.hpp"

namespace earshot {

/// One song that is played from memory, for this client alone.
class LocalSong {
 public:
  LocalSong(Sampler& sampler, SongId id, std::shared_ptr<const Song> song,
            const SongOptions& options, Loading loading);

  /// Returns false once the song is over.
  [[nodiscard]] bool update();
  void set_track(std::size_t track, const TrackSettings& settings);
  /// Sets how far ahead notes are loaded, which is 4 s until then.
  void set_horizon(Seconds horizon) { horizon_ = horizon; }
  [[nodiscard]] NoteScheduler& scheduler() { return scheduler_; }
  [[nodiscard]] Seconds position() const { return std::max(scheduler_.heard(), span_.from); }

 private:
  struct Feed {
    Part part;
    std::size_t next = 0;
    bool heard = false;
  };

  void rewind(std::size_t track, bool heard);
  void feed(Seconds until);

  Sampler& sampler_;
  std::shared_ptr<const Song> song_;
  Song track_settings_;  // The song's tracks with their current settings, but without their notes.
  Crop span_;
  bool is_real_time_;
  NoteScheduler scheduler_;
  std::vector<Feed> feeds_;
  Seconds horizon_{4};
  Seconds fed_until_ = Seconds::min();
  bool all_fed_ = false;
};

/// The implementation of `SongPlayer`.
class LocalSongs {
 public:
  LocalSongs(Sampler& shared_sampler, Loading chosen) : sampler{shared_sampler}, loading{chosen} {}

  void update();
  [[nodiscard]] LocalSong* find(SongId id) {
    auto* const song = songs.find(id);
    return song != nullptr ? song->get() : nullptr;
  }

  Sampler& sampler;
  Loading loading;
  SlotMap<SongId, std::unique_ptr<LocalSong>> songs;
};

}  // namespace earshot

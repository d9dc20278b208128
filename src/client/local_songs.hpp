#pragma once

#include "client/ensemble.hpp"
#include "core/slot_map.hpp"

namespace earshot {

/// One song that is played from memory, for this client alone.
class LocalSong {
 public:
  LocalSong(Sampler& sampler, SongId id, std::shared_ptr<const Song> song,
            const SongOptions& options, Loading loading);

  /// False once it is over.
  [[nodiscard]] bool update();
  void set_track(std::size_t track, const TrackSettings& settings);
  [[nodiscard]] Ensemble& ensemble() { return ensemble_; }
  [[nodiscard]] Seconds position() const { return std::max(ensemble_.heard(), span_.from); }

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
  Song headings_;  // Its tracks with their present settings, and without their notes.
  Crop span_;
  std::int64_t start_margin_;
  Ensemble ensemble_;
  std::vector<Feed> feeds_;
  Seconds fed_until_ = Seconds::min();
  bool all_fed_ = false;
};

/// What stands behind `SongPlayer`.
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

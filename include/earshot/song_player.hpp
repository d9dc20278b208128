#pragma once

#include <memory>
#include <optional>

#include "earshot/handle.hpp"
#include "earshot/song.hpp"
#include "earshot/sound.hpp"

namespace earshot {

using SongId = Handle<struct SongTag>;

struct SongOptions {
  std::optional<Seconds> from{};  ///< In the song's own time. The crop's start by default.
  float volume = 1;
  int voices = 256;  ///< How many notes sound at once. Past that, the least audible go.
};

/// A note has begun or ended in the samples that `Client::render` has given.
struct NoteEvent {
  SongId song{};                        ///< If it is of a song from `SongPlayer`.
  std::optional<PlayerId> performer{};  ///< If it came from the server.
  bool live = false;
  std::size_t track = 0;  ///< Counted from 0. Of a live note, its layer.
  int key = 0;            ///< As it is played: transposed, but not bent.
  int velocity = 0;
  bool on = false;  ///< Each on is followed by one off.
  Seconds time{0};  ///< In the song's own time. Of a live note, by the frames of output.
};

/// Since the client was made.
struct NoteStats {
  std::uint64_t played = 0;
  std::uint64_t not_in_bank = 0;  ///< The bank has no sound for the key, or could not be read.
  std::uint64_t too_late = 0;     ///< The note or its sound came after its time.
  std::uint64_t over_cap = 0;     ///< Left out or cut short for want of a voice.
  std::size_t cache_bytes = 0;    ///< Now.
  std::size_t loading = 0;        ///< Sounds that are being waited for now.
};

class LocalSongs;

/// Plays songs for this client's player alone, on `Bus::performance`. Get it from `Client::songs`,
/// and use it on the game thread while the client lives.
class SongPlayer {
 public:
  explicit SongPlayer(LocalSongs& songs) : songs_{&songs} {}

  /// It begins in the first update after its opening notes have loaded. Fails as `check_song` does.
  Result<SongId> play(std::shared_ptr<const Song> song, const SongOptions& options = {});
  void stop(SongId song);
  /// In place of the song's own settings for that track, from now on. Bad ones change nothing.
  void set_track(SongId song, std::size_t track, const TrackSettings& settings);
  void set_volume(SongId song, float volume);

  /// What is being heard, in the song's own time. Empty once its last note has died away.
  [[nodiscard]] std::optional<Seconds> position(SongId song) const;
  /// For a meter: the RMS amplitude of what the track's notes are giving.
  [[nodiscard]] float level(SongId song, std::size_t track) const;

  /// Loads all that the song needs, as far as the cache allows. `play` does not need this.
  void preload(const Song& song);
  /// The same for live play: every key at that velocity, from middle C outward.
  void preload(Instrument instrument, int velocity = Note{}.velocity);

 private:
  LocalSongs* songs_;
};

}  // namespace earshot

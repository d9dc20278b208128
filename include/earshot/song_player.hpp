#pragma once

#include <memory>
#include <optional>

#include "earshot/handle.hpp"
#include "earshot/song.hpp"
#include "earshot/sound.hpp"

namespace earshot {

/// The handle of one playback of a song, from `SongPlayer::play`.
using SongId = Handle<struct SongTag>;

/// How `SongPlayer::play` plays a song.
struct SongOptions {
  /// Where to start, in the song's own time. It is clamped to the crop, and defaults to the crop's
  /// start.
  std::optional<Seconds> from{};
  float volume = 1;  ///< A linear gain, from 0 to `max_volume`.
  /// How many notes may sound at once. Beyond this, the least audible are dropped.
  int voices = 256;
};

/// Tells `ClientOptions::on_note` that a note has started or ended in the samples that
/// `Client::render` has produced.
struct NoteEvent {
  SongId song{};                        ///< Set if the note is from a song that `SongPlayer` plays.
  std::optional<PlayerId> performer{};  ///< Set if the note came from the server.
  bool live = false;                    ///< Whether the note was played live, and not from a song.
  std::size_t track = 0;                ///< The track's index from 0, or the layer of a live note.
  int key = 0;  ///< The key as it is played: transposed, but without pitch bend.
  int velocity = 0;
  /// True at the note's start and false at its end. Each start has exactly one end.
  bool on = false;
  Seconds time{0};  ///< The song's own time, or for a live note, the time by frames of output.
};

/// A client's note counters, which count from its creation, and the state of its sample cache.
struct NoteStats {
  std::uint64_t played = 0;
  std::uint64_t not_in_bank = 0;  ///< The bank had no sample for the key, or could not be read.
  std::uint64_t too_late = 0;     ///< The note or its sample arrived after the note was due.
  std::uint64_t over_cap = 0;     ///< The note was dropped or cut short because voices ran out.
  std::size_t cache_bytes = 0;    ///< The current size of the sample cache.
  std::size_t loading = 0;        ///< How many samples the client is waiting for now.
};

class LocalSongs;

/// Plays songs on this client only, on `Bus::performance`. Get it from `Client::songs`, and use it
/// on the game thread while the client lives. Calls with a stale `SongId` do nothing.
///
///     auto song = read_song(bytes);
///     if (song) client.songs().play(std::make_shared<Song>(std::move(*song)), {.volume = 0.5F});
class SongPlayer {
 public:
  explicit SongPlayer(LocalSongs& songs) : songs_{&songs} {}

  /// Starts a song, in the first update after its opening notes have loaded. Fails with
  /// `Errc::bad_argument` if `song` is null or an option is out of range, and otherwise as
  /// `check_song` does.
  Result<SongId> play(std::shared_ptr<const Song> song, const SongOptions& options = {});
  /// Stops a song at once.
  void stop(SongId song);
  /// Overrides the settings of one track for the rest of this playback. An unknown track or invalid
  /// settings change nothing.
  void set_track(SongId song, std::size_t track, const TrackSettings& settings);
  /// Sets a song's linear volume, clamped from 0 to `max_volume`. A volume that is not finite is
  /// ignored.
  void set_volume(SongId song, float volume);

  /// Returns the position that is being heard, in the song's own time. Returns nothing once the
  /// song was stopped or its last note has died away.
  [[nodiscard]] std::optional<Seconds> position(SongId song) const;
  /// Returns the RMS amplitude of the track's notes, for a meter. Returns 0 for a stale `SongId`.
  [[nodiscard]] float level(SongId song, std::size_t track) const;

  /// Starts loading all the samples that the song needs, as far as the cache allows. `play` works
  /// without this. A song that fails `check_song` is ignored.
  void preload(const Song& song);
  /// Starts loading every key of an instrument at that velocity, from middle C outward, for live
  /// play. An instrument out of range is ignored.
  void preload(Instrument instrument, int velocity = Note{}.velocity);

 private:
  LocalSongs* songs_;
};

}  // namespace earshot

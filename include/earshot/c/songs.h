#ifndef EARSHOT_C_SONGS_H
#define EARSHOT_C_SONGS_H

// The part of the C API that reads, makes and writes songs. See docs/songs.md.

#include "basics.h"

// NOLINTBEGIN(readability-identifier-naming): C has no namespaces.

/// A piece of music as tracks of notes. See `Song`.
typedef struct earshot_song earshot_song;

/// The formats for `earshot_song_write`. See `SongFormat`.
enum { EARSHOT_MIDI, EARSHOT_MUS, EARSHOT_MUZ, EARSHOT_MUSICIAN_TEXT, EARSHOT_ESONG };

/// A player's adjustments to a track. See `TrackSettings`.
typedef struct earshot_track_settings {
  bool muted, solo, accent;
  int32_t instrument;  ///< The instrument that is played. -1 silences the track.
  int32_t transpose;   ///< In semitones, from -127 to 127.
} earshot_track_settings;

/// A summary of a song. The title is safe to print, and is valid as long as the song.
typedef struct earshot_song_info {
  const char* title;
  double seconds, crop_from, crop_to;  ///< With no crop, the last two span the whole song.
  size_t tracks, notes;
  earshot_struct_size struct_size;
} earshot_song_info;

/// A summary of a track. The name is safe to print, and is valid as long as the song.
typedef struct earshot_track_info {
  const char* name;
  size_t notes;
  earshot_track_settings settings;
  earshot_struct_size struct_size;
} earshot_track_info;

/// Parses a song file, whose content decides the format. `name` is used in messages and as a
/// default title. `encoding` is that of the file's text, and defaults to UTF-8. Either may be NULL.
/// On failure `*song` is NULL. See `read_song`.
EARSHOT_API earshot_status earshot_song_read(const uint8_t* bytes, size_t size, const char* name,
                                             const char* encoding, earshot_song** song);
/// Destroys a song. A client that is playing the song keeps playing it. `song` may be NULL.
EARSHOT_API void earshot_song_destroy(earshot_song* song);
/// Gets a song's title, length, crop and counts.
EARSHOT_API earshot_status earshot_song_get_info_sized(const earshot_song* song,
                                                       earshot_song_info* info);
/// Gets the message that says what was repaired in the song's file, which is empty if nothing was.
/// The text lasts as long as the song.
EARSHOT_API earshot_status earshot_song_get_repairs(const earshot_song* song, const char** message);
/// Gets one track, counted from 0. Fails with EARSHOT_BAD_ARGUMENT if the song has no such track.
EARSHOT_API earshot_status earshot_song_get_track_sized(const earshot_song* song, size_t track,
                                                        earshot_track_info* info);
/// Changes a track's settings for later playbacks, but not for those in progress. Fails, and
/// changes nothing, for an unknown track or settings out of range.
EARSHOT_API earshot_status earshot_song_set_track(earshot_song* song, size_t track,
                                                  const earshot_track_settings* settings);
/// Sets the part of the song that later playbacks use. Playbacks in progress do not change. Fails
/// unless both times are from 0 to 24 hours and in order.
EARSHOT_API earshot_status earshot_song_crop(earshot_song* song, double from_seconds,
                                             double to_seconds);
/// Encodes a song. `on_loss`, which may be NULL, is called for each thing that the format cannot
/// hold. Free `bytes` with `earshot_bytes_free`. See `write_song`.
EARSHOT_API earshot_status earshot_song_write(const earshot_song* song, int32_t format,
                                              void (*on_loss)(void* user, const char* what),
                                              void* user, earshot_bytes* bytes);

// NOLINTEND(readability-identifier-naming)

#endif

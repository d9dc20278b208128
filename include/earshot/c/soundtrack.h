#ifndef EARSHOT_C_SOUNDTRACK_H
#define EARSHOT_C_SOUNDTRACK_H

// The part of the C API that controls the players' music. See docs/soundtrack.md.

#include "server.h"

// NOLINTBEGIN(readability-identifier-naming): C has no namespaces.

/// The layers of music, for the `kind` of `earshot_music_play`. See `Soundtrack`.
enum { EARSHOT_MUSIC_BACKGROUND, EARSHOT_MUSIC_LIST, EARSHOT_MUSIC_THEME };
/// How the first track is chosen. EARSHOT_ORDER_USUAL is random for a background, and `first_track`
/// for a list or a theme.
enum { EARSHOT_ORDER_USUAL, EARSHOT_ORDER_RANDOM, EARSHOT_ORDER_FIXED };

/// How to start a playlist. A zeroed struct has the defaults. See `MusicOptions` for the fields.
typedef struct earshot_music_options {
  earshot_audience to;
  int32_t order, first_track;
  earshot_time offset, fade_in;
  bool loop_points;
  earshot_struct_size struct_size;
} earshot_music_options;

/// The track that a player is hearing, and the position in it.
typedef struct earshot_music_status {
  char track[256];  ///< Empty if there is no music.
  earshot_time position;
  bool is_theme, stopped;
  earshot_struct_size struct_size;
} earshot_music_status;

/// Starts `count` tracks as the background, a list or a theme. `options` may be NULL. Fails unless
/// there are 1 to 256 valid names. See `Soundtrack::set_background`, `play` and `play_theme`.
EARSHOT_API earshot_status earshot_music_play(earshot_server* server, int32_t kind,
                                              const char* const* tracks, size_t count,
                                              const earshot_music_options* options);
/// Removes the background. If one of its tracks is playing, that track plays to its end.
EARSHOT_API earshot_status earshot_music_clear_background(earshot_server* server,
                                                          const earshot_audience* to);
/// Ends the theme early, and returns to the music that it interrupted.
EARSHOT_API earshot_status earshot_music_end_theme(earshot_server* server,
                                                   const earshot_audience* to);
/// Pauses the music and any theme, at once or after a fade of 2 s. See `Soundtrack::stop`.
EARSHOT_API earshot_status earshot_music_stop(earshot_server* server, bool fade,
                                              const earshot_audience* to);
/// Resumes stopped music from where it was.
EARSHOT_API earshot_status earshot_music_resume(earshot_server* server, const earshot_audience* to);
/// Sets the linear volume of themes, or of the other music, clamped from 0 to 1.
EARSHOT_API earshot_status earshot_music_set_volume(earshot_server* server, bool of_theme,
                                                    float volume, const earshot_audience* to);
/// Moves to a position in the theme, or in the current track of the other music.
EARSHOT_API earshot_status earshot_music_seek(earshot_server* server, bool in_theme,
                                              earshot_time position, const earshot_audience* to);
/// Gets the server's estimate of the player's music as of the last update.
EARSHOT_API earshot_status earshot_music_get_status_sized(earshot_server* server, earshot_id player,
                                                          earshot_music_status* status);
/// Frees a player's music state, now or when they leave. See `Soundtrack::forget`.
EARSHOT_API earshot_status earshot_music_forget(earshot_server* server, earshot_id player);

// NOLINTEND(readability-identifier-naming)

#endif

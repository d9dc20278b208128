#ifndef EARSHOT_EARSHOT_H
#define EARSHOT_EARSHOT_H

// Earshot for C99, and for any language that can call C. Most functions wrap a C++ function, whose
// comment gives the details. docs/api.md says which thread may call each function.
//
// - When a function returns an `earshot_status` other than EARSHOT_OK, `earshot_last_error` has the
//   message.
// - A NULL pointer fails with EARSHOT_BAD_ARGUMENT, unless the comment allows NULL. An array of 0
//   items may be NULL, and so may the mounts and the optional callbacks in an options struct.
// - Initialise an options struct with its `_defaults` function. A pointer to options that have no
//   required field may be NULL.
// - Strings are UTF-8. Earshot copies the data that it is given. Data that it passes to a callback
//   is valid only during that call, and a callback must return normally.
// - Inside `send`, `hear`, `occlusion` and a server's `on_problem`, calls on the same server or
// client fail with EARSHOT_NOT_ALLOWED. The other callbacks may call any function except that
// object's `update`, `receive`, `save`, `restore` and `destroy`.
// - Requests to a server take effect at its next update. A request to change a sound that has
//   ended, or a player who is not connected, does nothing and returns EARSHOT_OK. Music is the
//   exception: the server keeps it for players who are not connected.
// - `libearshot-server` needs no audio library, and has every function except those that start with
//   `earshot_client_`.
//
//     earshot_server_options options = earshot_server_defaults();
//     options.send = send_to_client;
//     earshot_server* server;
//     if (earshot_server_create(&options, &server) != EARSHOT_OK) puts(earshot_last_error());
//     earshot_server_add_player(server, 1, (earshot_vec3){0, 0, 0});
//     earshot_server_play(server, "bell.ogg", NULL, NULL);
//     earshot_server_update(server, now);  // On every tick.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(EARSHOT_BUILDING_C) && defined(__GNUC__)
#pragma GCC visibility push(default)
#endif
#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(readability-identifier-naming): C has no namespaces.

// ---- Basics

/// The result of a call. `Errc` in result.hpp describes the failures.
typedef enum earshot_status {
  EARSHOT_OK,
  EARSHOT_BAD_ARGUMENT,  ///< Also returned for a NULL pointer that is not allowed.
  EARSHOT_BAD_NAME,
  EARSHOT_NOT_FOUND,
  EARSHOT_UNREADABLE,
  EARSHOT_BAD_AUDIO,
  EARSHOT_CUT_SHORT,
  EARSHOT_OVER_LIMIT,
  EARSHOT_BAD_PACKET,
  EARSHOT_WRONG_VERSION,
  EARSHOT_BAD_SAVE,
  EARSHOT_DISCONNECTED,
  EARSHOT_NO_DEVICE,
  EARSHOT_BAD_SONG,
  EARSHOT_BAD_TEXT,
  EARSHOT_BAD_BANK,
  EARSHOT_NOT_ALLOWED,
  EARSHOT_BAD_TABLE,
  /// After this or EARSHOT_INTERNAL, destroy the object, because it may be partly changed.
  EARSHOT_OUT_OF_MEMORY = 100,
  EARSHOT_INTERNAL
} earshot_status;

/// Returns Earshot's version, such as "0.1.0".
const char* earshot_version(void);
/// Returns the message of this thread's latest failed call, as one printable line. The next failure
/// on this thread overwrites it.
const char* earshot_last_error(void);

typedef int64_t earshot_time;    ///< A point in time or a duration, in microseconds.
typedef uint64_t earshot_id;     ///< The host's own number for a player or an entity.
#define EARSHOT_NONE UINT64_MAX  ///< An `earshot_id` that means no player or entity.
#define EARSHOT_SECOND INT64_C(1000000)
#define EARSHOT_MAX_PACKET 1200  ///< The size of the largest packet, in bytes.

/// A position or a direction, in the host's space.
typedef struct earshot_vec3 {
  float x, y, z;
} earshot_vec3;

/// The host's axes and units. See `Space`.
typedef struct earshot_space {
  float units_per_metre;
  earshot_vec3 right, ahead, up;
} earshot_space;

/// A buffer that Earshot has allocated for the caller. Free it with `earshot_bytes_free`.
typedef struct earshot_bytes {
  uint8_t* data;
  size_t size;
} earshot_bytes;
/// Frees the buffer and zeroes the struct. `bytes` may be NULL.
void earshot_bytes_free(earshot_bytes* bytes);

/// Receives problems that fail no call, such as a missing file. If this callback is NULL, problems
/// go to standard error.
typedef void (*earshot_on_problem)(void* user, earshot_status status, const char* message);

// ---- Files

/// A list of file sources, searched in the order in which they were added. Servers and clients copy
/// the list, so it may be destroyed once they are created.
typedef struct earshot_mounts earshot_mounts;

/// Callbacks that supply the host's own files. They are called from several threads, but each file
/// is used by one thread at a time.
typedef struct earshot_reader {
  void* user;  ///< Must outlive every server and client that has these mounts.
  /// Opens a file and stores its size in bytes, or returns NULL if there is no such file. Names
  /// have forward slashes, and never lead outside the mount.
  void* (*open)(void* user, const char* name, uint64_t* size);
  /// Reads exactly `size` bytes from `offset`, or returns false. The range never passes the file's
  /// end.
  bool (*read)(void* file, uint64_t offset, void* into, size_t size);
  /// Closes a file that `open` returned.
  void (*close)(void* file);
} earshot_reader;

/// Creates an empty list of mounts.
earshot_status earshot_mounts_create(earshot_mounts** mounts);
/// Destroys a list of mounts. `mounts` may be NULL.
void earshot_mounts_destroy(earshot_mounts* mounts);
/// Adds a folder on disk. Fails with EARSHOT_NOT_FOUND if the path is not a folder.
earshot_status earshot_mounts_add_folder(earshot_mounts* mounts, const char* path);
/// Adds a Quake II PAK archive. Fails if the file cannot be read or is not a valid archive.
earshot_status earshot_mounts_add_pak(earshot_mounts* mounts, const char* path);
/// Adds the host's own reader. All three of its callbacks are required.
earshot_status earshot_mounts_add_reader(earshot_mounts* mounts, const earshot_reader* reader);

// ---- Sounds

typedef uint64_t earshot_sound;  ///< The handle of one playback of a sound. 0 means none.

/// The buses. The values after the named ones, below EARSHOT_BUS_COUNT, are the host's to use.
enum {
  EARSHOT_BUS_EFFECTS,
  EARSHOT_BUS_DIALOGUE,
  EARSHOT_BUS_INTERFACE,
  EARSHOT_BUS_SOUNDTRACK,
  EARSHOT_BUS_PERFORMANCE,
  EARSHOT_BUS_MOVIE,
  EARSHOT_BUS_COUNT = 16,
  EARSHOT_BUS_MASTER = 255  ///< The root of the tree of buses. No sound plays on it directly.
};

/// The kinds of audience: everyone except `players`, only `players`, or the entity's owner.
enum { EARSHOT_TO_ALL_BUT, EARSHOT_TO_ONLY, EARSHOT_TO_OWNER };
/// The players who may hear a sound. A zeroed struct or a NULL pointer means everyone.
typedef struct earshot_audience {
  int kind;
  const earshot_id* players;
  size_t count;
} earshot_audience;

/// The value of one of a defined sound's parameters.
typedef struct earshot_parameter {
  const char* name;
  float value;
} earshot_parameter;

/// How to play a sound. See `SoundOptions` for the fields.
typedef struct earshot_sound_options {
  bool has_place;  ///< If false, `at` is ignored.
  earshot_vec3 at;
  earshot_id on;  ///< An entity, or EARSHOT_NONE.
  uint8_t channel;
  bool unplaced;
  earshot_audience to;
  float volume, pitch;
  bool loop, merged_loop;
  earshot_time fade_in, offset, delay;
  float min_distance, range;    ///< If negative, they default to 1 m and 100 m.
  earshot_vec3 cone_direction;  ///< All zeros means no cone.
  float cone_inner_degrees, cone_outer_degrees, cone_outer_volume;
  bool through_walls;
  int16_t priority;
  uint8_t bus;
  earshot_id predicted_by;  ///< A player, or EARSHOT_NONE.
  uint64_t prediction_key;
  float reverb;
  const earshot_parameter* parameters;
  size_t parameter_count;
  bool relative;  ///< Only for a client's own sounds.
} earshot_sound_options;
/// Returns the options for a sound with no position that everyone hears once, at full volume.
earshot_sound_options earshot_sound_defaults(void);

// ---- The server

/// A server, which decides which players hear which sounds. See `Server`.
typedef struct earshot_server earshot_server;

/// The occlusion between a player and a sound: a linear volume from 0 to 1, and a low-pass cutoff
/// in Hz. See `Hearing`.
typedef struct earshot_hearing {
  bool audible;
  float volume, cutoff;
} earshot_hearing;

/// One question to an occlusion test. See `HearingQuery`.
typedef struct earshot_hearing_query {
  earshot_id player;
  earshot_vec3 listener, at;
  const char* name;  ///< Empty for a performance.
  earshot_sound sound;
  earshot_id entity, performer;  ///< Either may be EARSHOT_NONE.
  uint8_t bus;
  earshot_hearing answer;  ///< It starts as fully audible, and the test may change it.
} earshot_hearing_query;
/// Answers a batch of queries. See `OcclusionTest`.
typedef void (*earshot_occlusion_test)(void* user, earshot_hearing_query* queries, size_t count);

/// The settings of a player's reverb and muffling. See `Environment`.
typedef struct earshot_environment {
  float level, decay_seconds, brightness, size_metres;
  float cutoff;  ///< 0 means no filter, as 20,000 does.
} earshot_environment;
/// Gets a reverb preset, such as "hall" or "cave". Fails with EARSHOT_BAD_ARGUMENT for an unknown
/// name.
earshot_status earshot_environment_named(const char* name, earshot_environment* environment);

/// The settings and callbacks of a server. See `ServerOptions` for the fields.
typedef struct earshot_server_options {
  void* user;  ///< Passed to every callback.
  /// Sends a packet, which the host passes to that player's `earshot_client_receive`. This callback
  /// is required.
  void (*send)(void* user, earshot_id player, bool reliable, const uint8_t* bytes, size_t size);
  const earshot_mounts* mounts;
  earshot_space space;
  bool replicate_entities, only_clients_know_places;
  size_t max_sounds;
  uint64_t seed;  ///< Seeds the choice of random music tracks.
  bool performances_allowed;
  /// A simpler form of `occlusion`; set only one of the two. `hearing` starts as fully audible, and
  /// the callback may change it.
  void (*hear)(void* user, earshot_id player, const earshot_vec3* listener,
               const earshot_vec3* sound, earshot_hearing* hearing);
  void (*on_player_dropped)(void* user, earshot_id player, const char* why);
  void (*on_sound_ended)(void* user, earshot_sound sound);
  earshot_on_problem on_problem;
  earshot_occlusion_test occlusion;
  earshot_time hearing_interval;
  const char* definitions;  ///< The name of a definitions file in `mounts`, or NULL.
} earshot_server_options;
/// Returns the default options. The caller must still set `send`.
earshot_server_options earshot_server_defaults(void);

/// Creates a server. On failure `*server` is NULL. See `Server::create`.
earshot_status earshot_server_create(const earshot_server_options* options,
                                     earshot_server** server);
/// Destroys a server. `server` may be NULL.
void earshot_server_destroy(earshot_server* server);
/// Advances the clock to `now`, applies the requests and sends packets. Call it once a tick.
earshot_status earshot_server_update(earshot_server* server, earshot_time now);
/// Handles a packet from a player's client. Fails for an unknown player or a malformed packet.
earshot_status earshot_server_receive(earshot_server* server, earshot_id player,
                                      const uint8_t* bytes, size_t size, earshot_time now);
/// Pauses or resumes every effect except those on EARSHOT_BUS_INTERFACE. Music keeps playing.
earshot_status earshot_server_set_paused(earshot_server* server, bool paused);
/// Changes the speed and pitch of the world's effects. See `Server::set_time_scale`.
earshot_status earshot_server_set_time_scale(earshot_server* server, float scale);
/// Reads the definitions or a file's length again, or all of them if `name` is NULL. On failure the
/// old definitions stay. See `Server::reload`.
earshot_status earshot_server_reload(earshot_server* server, const char* name);
/// Looks up a bus by its name. Fails with EARSHOT_NOT_FOUND if there is no such bus.
earshot_status earshot_server_bus(const earshot_server* server, const char* name, uint8_t* bus);
/// Updates to `now`, and saves the effects, entities and music. Free `save` with
/// `earshot_bytes_free`.
earshot_status earshot_server_save(earshot_server* server, earshot_time now, earshot_bytes* save);
/// Restores a save and updates to `now`. On failure nothing changes. See `Server::restore`.
earshot_status earshot_server_restore(earshot_server* server, const uint8_t* save, size_t size,
                                      earshot_time now);

/// Connects a player. Fails if the player is already connected or is EARSHOT_NONE, or if `at` is
/// not finite.
earshot_status earshot_server_add_player(earshot_server* server, earshot_id player,
                                         earshot_vec3 at);
/// Disconnects a player at once. Their music is kept until `earshot_music_forget`.
earshot_status earshot_server_remove_player(earshot_server* server, earshot_id player);
/// Sets the position that decides which sounds the player is sent.
earshot_status earshot_server_place_player(earshot_server* server, earshot_id player,
                                           earshot_vec3 at);
/// Sets the player's own entity, or clears it with EARSHOT_NONE. See `Server::set_player_entity`.
earshot_status earshot_server_set_player_entity(earshot_server* server, earshot_id player,
                                                earshot_id entity);
/// Sets from one to four positions of a player, for split screen. Fails for any other count.
earshot_status earshot_server_set_player_places(earshot_server* server, earshot_id player,
                                                const earshot_vec3* places, size_t count);
/// Sets up to four own entities of a player, for split screen. Fails for a higher count.
earshot_status earshot_server_set_player_entities(earshot_server* server, earshot_id player,
                                                  const earshot_id* entities, size_t count);
/// Sets the reverb that the player hears. Values are clamped to their ranges.
earshot_status earshot_server_set_environment(earshot_server* server, earshot_id player,
                                              earshot_environment environment);
/// Fades a snapshot of the player's mix to `amount`, from 0 (off) to 1. See `Server::set_snapshot`
/// for the failures.
earshot_status earshot_server_set_snapshot(earshot_server* server, earshot_id player,
                                           const char* name, float amount, earshot_time fade);
/// Caps the bandwidth that is sent to the player. A cap below 500 counts as 500. With 0, the
/// default, the player is sent as much as their link carries.
earshot_status earshot_server_set_max_rate(earshot_server* server, earshot_id player,
                                           double bytes_per_second);
/// Moves a player to an instance. A player hears only the effects and performers of their own
/// instance, which is initially 0.
earshot_status earshot_server_set_instance(earshot_server* server, earshot_id player,
                                           uint64_t instance);
/// The instance of an entity or a sound that is heard in all instances.
#define EARSHOT_EVERY_INSTANCE UINT64_MAX
/// Moves an entity to an instance, with those of its sounds that have no instance of their own.
earshot_status earshot_server_set_entity_instance(earshot_server* server, earshot_id entity,
                                                  uint64_t instance);
/// Moves a sound to an instance. Call it before the update that starts the sound, so that other
/// instances hear none of the sound.
earshot_status earshot_server_set_sound_instance(earshot_server* server, earshot_sound sound,
                                                 uint64_t instance);
/// Sets an entity's position, and creates the entity if it is new.
earshot_status earshot_server_place_entity(earshot_server* server, earshot_id entity,
                                           earshot_vec3 at);
/// Moves an entity in a straight line over `duration`. With a duration of 0 the entity jumps.
earshot_status earshot_server_glide_entity(earshot_server* server, earshot_id entity,
                                           earshot_vec3 to, earshot_time duration);
/// Removes an entity and stops its loops. Its one-shots finish at its last position.
earshot_status earshot_server_remove_entity(earshot_server* server, earshot_id entity);
/// Sets an entity's owner for EARSHOT_TO_OWNER, or clears the owner with EARSHOT_NONE.
earshot_status earshot_server_set_owner(earshot_server* server, earshot_id entity,
                                        earshot_id player);

/// Makes every client load a sound now, or when it joins. Fails for an invalid name or a full sound
/// table.
earshot_status earshot_server_precache(earshot_server* server, const char* name);
/// Undoes `earshot_server_precache`, and fails as that does. Clients free the sound once it is not
/// playing.
earshot_status earshot_server_unload(earshot_server* server, const char* name);
/// Sets a sound's length, so that the server need not read the file. Fails as
/// `earshot_server_precache` does.
earshot_status earshot_server_set_length(earshot_server* server, const char* name,
                                         earshot_time length);
/// Starts a sound, and stores its handle in `*sound`, or 0 on failure or in a cooldown. `options`
/// and `sound` may be NULL. See `Server::play` for the failures.
earshot_status earshot_server_play(earshot_server* server, const char* name,
                                   const earshot_sound_options* options, earshot_sound* sound);
/// Stops a sound, fading it out over `fade`.
earshot_status earshot_server_stop(earshot_server* server, earshot_sound sound, earshot_time fade);
/// Does the same for every sound on a bus and on those below it. EARSHOT_BUS_MASTER means all.
earshot_status earshot_server_stop_all(earshot_server* server, uint8_t bus, earshot_time fade);
/// Sets a parameter of a defined sound. See `Server::set_parameter`.
earshot_status earshot_server_set_parameter(earshot_server* server, earshot_sound sound,
                                            const char* name, float value);
/// Sets a sound's linear volume, clamped from 0 to 16. A value that is not finite is ignored.
earshot_status earshot_server_set_volume(earshot_server* server, earshot_sound sound, float volume);
/// Sets a sound's playback speed, clamped from 0.25 to 4. A value that is not finite is ignored.
earshot_status earshot_server_set_pitch(earshot_server* server, earshot_sound sound, float pitch);
/// Moves a sound's volume in a straight line, for one message. See `Server::set_volume`.
earshot_status earshot_server_glide_volume(earshot_server* server, earshot_sound sound,
                                           float volume, earshot_time over);
/// Moves a sound's playback speed in a straight line, for one message. See `Server::set_pitch`.
earshot_status earshot_server_glide_pitch(earshot_server* server, earshot_sound sound, float pitch,
                                          earshot_time over);
/// Moves a sound that was started with `has_place`. Other sounds are not affected.
earshot_status earshot_server_set_position(earshot_server* server, earshot_sound sound,
                                           earshot_vec3 at);
/// Does the same for a teleport, which causes no Doppler effect.
earshot_status earshot_server_jump_sound(earshot_server* server, earshot_sound sound,
                                         earshot_vec3 at);
/// Turns a sound that was started with a cone. Other sounds are not affected.
earshot_status earshot_server_set_direction(earshot_server* server, earshot_sound sound,
                                            earshot_vec3 direction);
/// Returns whether a sound has yet to end, or false if `server` is NULL. See `Server::is_playing`.
bool earshot_server_is_playing(const earshot_server* server, earshot_sound sound);
/// Tells a player's client to stop the sound that it predicted with `key`.
earshot_status earshot_server_cancel(earshot_server* server, earshot_id player, uint64_t key);

/// Allows or forbids a player to perform. Forbidding also stops their current performance.
earshot_status earshot_server_allow_performing(earshot_server* server, earshot_id player,
                                               bool allowed);
/// Puts a player in a band. Band 0 means no band.
earshot_status earshot_server_set_band(earshot_server* server, earshot_id player, uint64_t band);
/// Starts all members of the band who are ready. See `Performances::start_band`.
earshot_status earshot_server_start_band(earshot_server* server, uint64_t band);
/// Stops the player's song or live notes, and cancels their readiness to play with the band.
earshot_status earshot_server_stop_performer(earshot_server* server, earshot_id player);

// ---- The soundtrack

/// The layers of music, for the `kind` of `earshot_music_play`. See `Soundtrack`.
enum { EARSHOT_MUSIC_BACKGROUND, EARSHOT_MUSIC_LIST, EARSHOT_MUSIC_THEME };
/// How the first track is chosen. EARSHOT_ORDER_USUAL is random for a background, and `first_track`
/// for a list or a theme.
enum { EARSHOT_ORDER_USUAL, EARSHOT_ORDER_RANDOM, EARSHOT_ORDER_FIXED };

/// How to start a playlist. A zeroed struct has the defaults. See `MusicOptions` for the fields.
typedef struct earshot_music_options {
  earshot_audience to;
  int order, first_track;
  earshot_time offset, fade_in;
  bool loop_points;
} earshot_music_options;

/// The track that a player is hearing, and the position in it.
typedef struct earshot_music_status {
  char track[256];  ///< Empty if there is no music.
  earshot_time position;
  bool is_theme, stopped;
} earshot_music_status;

/// Starts `count` tracks as the background, a list or a theme. `options` may be NULL. Fails unless
/// there are 1 to 256 valid names. See `Soundtrack::set_background`, `play` and `play_theme`.
earshot_status earshot_music_play(earshot_server* server, int kind, const char* const* tracks,
                                  size_t count, const earshot_music_options* options);
/// Removes the background. If one of its tracks is playing, that track plays to its end.
earshot_status earshot_music_clear_background(earshot_server* server, const earshot_audience* to);
/// Ends the theme early, and returns to the music that it interrupted.
earshot_status earshot_music_end_theme(earshot_server* server, const earshot_audience* to);
/// Pauses the music and any theme, at once or after a fade of 2 s. See `Soundtrack::stop`.
earshot_status earshot_music_stop(earshot_server* server, bool fade, const earshot_audience* to);
/// Resumes stopped music from where it was.
earshot_status earshot_music_resume(earshot_server* server, const earshot_audience* to);
/// Sets the linear volume of themes, or of the other music, clamped from 0 to 1.
earshot_status earshot_music_set_volume(earshot_server* server, bool of_theme, float volume,
                                        const earshot_audience* to);
/// Moves to a position in the theme, or in the current track of the other music.
earshot_status earshot_music_seek(earshot_server* server, bool in_theme, earshot_time position,
                                  const earshot_audience* to);
/// Gets the server's estimate of the player's music as of the last update.
earshot_status earshot_music_get_status(earshot_server* server, earshot_id player,
                                        earshot_music_status* status);
/// Frees a player's music state, now or when they leave. See `Soundtrack::forget`.
earshot_status earshot_music_forget(earshot_server* server, earshot_id player);

// ---- Songs

/// A piece of music as tracks of notes. See `Song`.
typedef struct earshot_song earshot_song;

/// The formats for `earshot_song_write`. See `SongFormat`.
enum { EARSHOT_MIDI, EARSHOT_MUS, EARSHOT_MUZ, EARSHOT_MUSICIAN_TEXT, EARSHOT_ESONG };

/// A player's adjustments to a track. See `TrackSettings`.
typedef struct earshot_track_settings {
  bool muted, solo, accent;
  int instrument;  ///< The instrument that is played. -1 silences the track.
  int transpose;   ///< In semitones, from -127 to 127.
} earshot_track_settings;

/// A summary of a song. The title is safe to print, and is valid as long as the song.
typedef struct earshot_song_info {
  const char* title;
  double seconds, crop_from, crop_to;  ///< With no crop, the last two span the whole song.
  size_t tracks, notes;
} earshot_song_info;

/// A summary of a track. The name is safe to print, and is valid as long as the song.
typedef struct earshot_track_info {
  const char* name;
  size_t notes;
  earshot_track_settings settings;
} earshot_track_info;

/// Parses a song file, whose content decides the format. `name` is used in messages and as a
/// default title. `encoding` is that of the file's text, and defaults to UTF-8. Either may be NULL.
/// On failure `*song` is NULL. See `read_song`.
earshot_status earshot_song_read(const uint8_t* bytes, size_t size, const char* name,
                                 const char* encoding, earshot_song** song);
/// Destroys a song. A client that is playing the song keeps playing it. `song` may be NULL.
void earshot_song_destroy(earshot_song* song);
/// Gets a song's title, length, crop and counts.
earshot_status earshot_song_get_info(const earshot_song* song, earshot_song_info* info);
/// Gets the message that says what was repaired in the song's file, which is empty if nothing was.
/// The text lasts as long as the song.
earshot_status earshot_song_get_repairs(const earshot_song* song, const char** message);
/// Gets one track, counted from 0. Fails with EARSHOT_BAD_ARGUMENT if the song has no such track.
earshot_status earshot_song_get_track(const earshot_song* song, size_t track,
                                      earshot_track_info* info);
/// Changes a track's settings for later playbacks, but not for those in progress. Fails, and
/// changes nothing, for an unknown track or settings out of range.
earshot_status earshot_song_set_track(earshot_song* song, size_t track,
                                      const earshot_track_settings* settings);
/// Sets the part of the song that later playbacks use. Playbacks in progress do not change. Fails
/// unless both times are from 0 to 24 hours and in order.
earshot_status earshot_song_crop(earshot_song* song, double from_seconds, double to_seconds);
/// Encodes a song. `on_loss`, which may be NULL, is called for each thing that the format cannot
/// hold. Free `bytes` with `earshot_bytes_free`. See `write_song`.
earshot_status earshot_song_write(const earshot_song* song, int format,
                                  void (*on_loss)(void* user, const char* what), void* user,
                                  earshot_bytes* bytes);

// ---- The client

/// A client, which plays what a server sends. See `Client`.
typedef struct earshot_client earshot_client;
typedef uint64_t earshot_playing;  ///< The handle of one playback of a song. 0 means none.

/// The start or end of a note, for `on_note`. See `NoteEvent`.
typedef struct earshot_note_event {
  earshot_playing playing;
  earshot_id performer;  ///< EARSHOT_NONE unless the note came from the server.
  size_t track;
  int key, velocity;
  bool on, live;
} earshot_note_event;

struct earshot_sound_event;  // These two are in client_sounds.h.
struct earshot_caption;

/// The settings and callbacks of a client. See `ClientOptions` and `PlaybackRules` for the fields.
typedef struct earshot_client_options {
  void* user;  ///< Passed to every callback.
  /// Sends a packet, which the host passes to `earshot_server_receive`. It may be NULL for a
  /// client that has no server.
  void (*send)(void* user, bool reliable, const uint8_t* bytes, size_t size);
  const earshot_mounts* mounts;
  earshot_space space;
  int rate, voices, voices_per_sound;
  bool linear_distance, linear_pan, steal_soonest_to_end;
  float doppler;
  /// The minimum delay of the jitter buffer. If it is negative, the default, the delay follows the
  /// server's tick rate.
  earshot_time buffer;
  earshot_time music_crossfade;
  size_t cache_bytes;
  /// If true, files load inside `earshot_client_update`, so that nothing is late and runs are
  /// repeatable.
  bool offline;
  /// The path of a SoundFont or a folder of samples, or NULL for the system's SoundFont.
  const char* bank;
  bool warcraft3_midi;  ///< If true, the client can play Warcraft III's MIDI ambience.
  void (*on_note)(void* user, const earshot_note_event* event);
  earshot_on_problem on_problem;
  int speakers;                         ///< A constant from mix.h, such as EARSHOT_HEADPHONES.
  const struct earshot_hrtf* hrtf;      ///< NULL gives MIT's KEMAR head.
  const struct earshot_mix_setup* mix;  ///< NULL gives the default mix.
  float air_absorption, travel_time;
  earshot_occlusion_test occlusion;
  earshot_time occlusion_interval;
  const char* definitions;  ///< The name of a definitions file in the mounts, or NULL.
  void (*on_sound)(void* user, const struct earshot_sound_event* event);
  void (*on_caption)(void* user, const struct earshot_caption* caption);
  /// Each turns off a rule that is on by default: `song_effects` and `level_songs`.
  bool no_song_effects, no_song_levelling;
  bool bank_in_mounts;  ///< If true, `bank` is a name in `mounts`, and not a path.
} earshot_client_options;
/// Returns the default options. A client that has a server must still set `send`.
earshot_client_options earshot_client_defaults(void);

/// Creates a client. On failure `*client` is NULL. See `Client::create` and `Bank::open`.
earshot_status earshot_client_create(const earshot_client_options* options,
                                     earshot_client** client);
/// Destroys a client. Stop the audio thread first. `client` may be NULL.
void earshot_client_destroy(earshot_client* client);
/// Handles a packet from the server. A malformed packet fails and changes nothing.
earshot_status earshot_client_receive(earshot_client* client, const uint8_t* bytes, size_t size);
/// Starts and updates voices, and replies to the server. Call it once a frame, after receiving.
earshot_status earshot_client_update(earshot_client* client);
/// Stops the server's sounds and prepares for a new connection. The cache is kept.
earshot_status earshot_client_disconnect(earshot_client* client);
/// Fills `out` with `2 * frames` floats, as interleaved left and right samples, whatever the
/// speakers are. Call it from the audio thread: it never allocates, locks or waits. A NULL client
/// gives silence. For other devices, see `earshot_client_render_channels`.
void earshot_client_render(earshot_client* client, float* out, size_t frames);
/// Returns how far the audio is behind the server's current time, or 0 if `client` is NULL.
earshot_time earshot_client_delay(const earshot_client* client);

/// Sets the listener's position and orientation. A direction may be NULL, which means that of the
/// space. See `Client::set_listener`.
earshot_status earshot_client_set_listener(earshot_client* client, earshot_vec3 at,
                                           const earshot_vec3* ahead, const earshot_vec3* up);
/// Does the same for a cut or a teleport, which causes no Doppler effect.
earshot_status earshot_client_jump_listener(earshot_client* client, earshot_vec3 at,
                                            const earshot_vec3* ahead, const earshot_vec3* up);
/// Sets an entity's position on this client, overriding the position that the server sends.
earshot_status earshot_client_place_entity(earshot_client* client, earshot_id entity,
                                           earshot_vec3 at);
/// Does the same for a teleport, which causes no Doppler effect.
earshot_status earshot_client_jump_entity(earshot_client* client, earshot_id entity,
                                          earshot_vec3 at);
/// Forgets the position given to `earshot_client_place_entity`. See `Client::remove_entity`.
earshot_status earshot_client_remove_entity(earshot_client* client, earshot_id entity);
/// Plays the player's own sound without waiting for the server. `options` may be NULL. See
/// `Client::predict`.
earshot_status earshot_client_predict(earshot_client* client, uint64_t key, const char* name,
                                      const earshot_sound_options* options);
/// Stops a predicted sound without waiting for the server. An unknown key is ignored.
earshot_status earshot_client_cancel(earshot_client* client, uint64_t key);
/// Loops `count` tracks on this client only, while the game's music waits. Menu music that began
/// before the connection fades out when the first packet arrives from the server. Fails unless
/// there are 1 to 256 valid names.
earshot_status earshot_client_play_menu_music(earshot_client* client, const char* const* tracks,
                                              size_t count);
/// Fades the menu music out over 0.3 s, and then resumes the game's music.
earshot_status earshot_client_stop_menu_music(earshot_client* client);
/// Sets a bus's linear volume, clamped from 0 to 16. An unknown bus is ignored.
earshot_status earshot_client_set_bus_volume(earshot_client* client, uint8_t bus, float volume);
/// Pauses or resumes the sounds on a bus. See `Client::set_bus_paused`.
earshot_status earshot_client_set_bus_paused(earshot_client* client, uint8_t bus, bool paused);
/// Sets three of the player's own volumes, each from 0 (off) to 1, and resets their other settings.
/// Fails if a volume is NaN. `earshot_client_apply_preferences` has every setting.
earshot_status earshot_client_set_preferences(earshot_client* client, float music, float effects,
                                              float performances);

/// Plays a song on this client only, and stores its handle in `*playing`, or 0 on failure.
/// `playing` may be NULL. See `SongPlayer::play`.
earshot_status earshot_client_play_song(earshot_client* client, const earshot_song* song,
                                        double from_seconds, earshot_playing* playing);
/// Stops a song at once. A song that has already ended is ignored.
earshot_status earshot_client_stop_song(earshot_client* client, earshot_playing playing);
/// Returns the position that is being heard in seconds, or a negative number once the song is over.
double earshot_client_song_position(earshot_client* client, earshot_playing playing);

/// The results of `earshot_client_performer_state`. See `PerformerState`.
enum { EARSHOT_IDLE, EARSHOT_READY, EARSHOT_STARTING, EARSHOT_PLAYING };
/// Performs a song for nearby players, in place of the current one. See `Performer::play`.
earshot_status earshot_client_perform(earshot_client* client, const earshot_song* song,
                                      double from_seconds);
/// Marks the player as ready to play the song with the band. See `Performer::get_ready`.
earshot_status earshot_client_get_ready(earshot_client* client, const earshot_song* song);
/// Starts this player, if ready, and all band members who are ready with the same song.
earshot_status earshot_client_start_band(earshot_client* client);
/// Stops everyone who is playing the song that this player started.
earshot_status earshot_client_stop_band(earshot_client* client);
/// Stops this player's song, or cancels their readiness. The rest of the band keeps playing.
earshot_status earshot_client_stop_performing(earshot_client* client);
/// Returns the position of the player's performance in the song's own seconds, or a negative number
/// unless the song is playing.
double earshot_client_performance_position(earshot_client* client);
/// Returns EARSHOT_IDLE, EARSHOT_READY, EARSHOT_STARTING or EARSHOT_PLAYING.
int earshot_client_performer_state(earshot_client* client);

/// Sets the instrument for a layer's later live notes. Layers are from 0 to 15. Instruments are
/// General MIDI programs from 0, and drum kits from 128 to 255. Here and in the next seven
/// functions, a number out of range does nothing and returns EARSHOT_OK.
earshot_status earshot_client_set_instrument(earshot_client* client, int layer, int instrument);
/// Starts a live note. Keys are from 0 to 127, and velocities from 1 to 127.
earshot_status earshot_client_note_on(earshot_client* client, int layer, int key, int velocity);
/// Releases a key. The note ends now, or when the layer's sustain pedal is lifted.
earshot_status earshot_client_note_off(earshot_client* client, int layer, int key);
/// Presses or lifts a layer's sustain pedal.
earshot_status earshot_client_set_sustain(earshot_client* client, int layer, bool down);
/// Presses or lifts a layer's sostenuto pedal, which holds only the keys that are down as it is
/// pressed.
earshot_status earshot_client_set_sostenuto(earshot_client* client, int layer, bool down);
/// Bends a layer's notes by up to 256 semitones either way.
earshot_status earshot_client_set_bend(earshot_client* client, int layer, float semitones);
/// Moves a layer's controller to a position from 0 to 1. `controller` is a MIDI controller's number
/// up to 119, or one of the constants below.
earshot_status earshot_client_set_controller(earshot_client* client, int layer, int controller,
                                             float position);
/// Makes each later note of a layer slide from the one before it in this time, of up to 16 s. A
/// time of 0 turns that off.
earshot_status earshot_client_set_portamento(earshot_client* client, int layer, earshot_time time);
/// Controllers. See `Controller`. Add a key to EARSHOT_CONTROLLER_KEY_PRESSURE for its aftertouch.
enum {
  EARSHOT_CONTROLLER_MODULATION = 1,
  EARSHOT_CONTROLLER_BREATH = 2,
  EARSHOT_CONTROLLER_VOLUME = 7,
  EARSHOT_CONTROLLER_PAN = 10,
  EARSHOT_CONTROLLER_EXPRESSION = 11,
  EARSHOT_CONTROLLER_SOFT_PEDAL = 67,
  EARSHOT_CONTROLLER_REVERB = 91,
  EARSHOT_CONTROLLER_CHORUS = 93,
  EARSHOT_CONTROLLER_MASTER_VOLUME = 126,
  EARSHOT_CONTROLLER_PRESSURE = 127,
  EARSHOT_CONTROLLER_KEY_PRESSURE = 128
};
/// Ends every live note and lifts every pedal.
earshot_status earshot_client_release_all(earshot_client* client);
/// Plays one complete MIDI message, whose channel selects the layer. See
/// `LivePlayer::receive_midi`.
earshot_status earshot_client_receive_midi(earshot_client* client, const uint8_t* message,
                                           size_t size);

/// A player who can perform or is performing. See `Musician`.
typedef struct earshot_musician {
  earshot_id player;
  uint64_t band;
  bool is_ready, is_playing, live;
  const char* title;  ///< The title of the song that is playing. It is safe to print.
  earshot_vec3 at;
} earshot_musician;
/// Lists this player as a musician even while they are not performing. `version` is the game's own
/// version. Fails with EARSHOT_OVER_LIMIT if it is longer than 32 bytes.
earshot_status earshot_client_say_hello(earshot_client* client, const char* version);
/// Calls `visit` for each known musician, in order of player id.
earshot_status earshot_client_list_musicians(earshot_client* client,
                                             void (*visit)(void* user, const earshot_musician* one),
                                             void* user);
/// Mutes or unmutes a performer on this client only.
earshot_status earshot_client_set_muted(earshot_client* client, earshot_id player, bool muted);

// ---- Speakers and the mix

#include "client_sounds.h"
#include "host_audio.h"
#include "mix.h"

// ---- Warcraft III, unless Earshot was built without it

/// Warcraft III's audio on a server. See `warcraft3::Audio`.
typedef struct earshot_war3 earshot_war3;

/// The JASS types that natives take and return.
enum {
  EARSHOT_WAR3_NOTHING,  ///< As an argument, this means null.
  EARSHOT_WAR3_BOOLEAN,
  EARSHOT_WAR3_INTEGER,
  EARSHOT_WAR3_REAL,
  EARSHOT_WAR3_STRING,
  EARSHOT_WAR3_SOUND,
  EARSHOT_WAR3_UNIT,
  EARSHOT_WAR3_PLAYER,
  EARSHOT_WAR3_LOCATION,
  EARSHOT_WAR3_RECT,
  EARSHOT_WAR3_VOLUMEGROUP,
  EARSHOT_WAR3_SOUNDTYPE
};

/// An argument or a result of a native. `type` decides which field holds the value.
typedef struct earshot_war3_value {
  int type;
  int64_t integer;  ///< The value of every type that does not use the next two fields.
  /// A real; a location's x and y; or a rect's minimum x and y, and then its maximum x and y.
  float reals[4];
  const char* string;  ///< In a result, the string is valid until the next call of a native.
} earshot_war3_value;

/// The name and signature of a native. `takes` holds the types of its `count` arguments.
typedef struct earshot_war3_native {
  const char* name;
  const uint8_t* takes;
  size_t count;
  int returns;
  bool is_blizzard;  ///< A VM that runs `Blizzard.j` itself should not bind this native.
  bool sleeps;       ///< The result is the number of seconds for which the script must sleep.
} earshot_war3_native;

/// Gets a native by its index from 0, or returns false past the last one. The pointers in the
/// result last as long as the program.
bool earshot_war3_get_native(size_t index, earshot_war3_native* native);
/// Gets a script constant by its index from 0, or returns false past the last one. The name lasts
/// as long as the program.
bool earshot_war3_get_constant(size_t index, const char** name, earshot_war3_value* value);

/// Adds the game's folder, a map and a campaign. Any of the three paths may be NULL. See
/// `warcraft3::mount_game`.
earshot_status earshot_mounts_add_war3(earshot_mounts* mounts, const char* folder, const char* map,
                                       const char* campaign);
/// Returns the game's axes and units, for the server and its clients.
earshot_space earshot_war3_space(void);

/// The settings for `earshot_war3_create`. A zeroed struct has the defaults. See
/// `warcraft3::AudioOptions` and `warcraft3::Edition`.
typedef struct earshot_war3_options {
  bool reign_of_chaos, rounds_percentages;
  uint64_t seed;
} earshot_war3_options;

/// Creates the game's audio, with the server's mounts and `on_problem`. Destroy it before the
/// server. `options` may be NULL.
earshot_status earshot_war3_create(earshot_server* server, const earshot_war3_options* options,
                                   earshot_war3** audio);
/// Destroys the game's audio. `audio` may be NULL.
void earshot_war3_destroy(earshot_war3* audio);
/// Adds a player, or changes their race. Only added players hear anything. `race` is "Human",
/// "Orc", "NightElf", "Undead" or "Default"; any other name fails.
earshot_status earshot_war3_set_player(earshot_war3* audio, earshot_id player, const char* race);
/// Removes a player, and stops their sounds and music.
earshot_status earshot_war3_remove_player(earshot_war3* audio, earshot_id player);
/// Advances the scripts' sounds. Call it just before `earshot_server_update`, with the same time.
earshot_status earshot_war3_update(earshot_war3* audio, earshot_time now);
/// Pauses or resumes the game's effects. Call it instead of `earshot_server_set_paused`.
earshot_status earshot_war3_set_paused(earshot_war3* audio, bool paused);
/// Sets the hour, which selects the day's ambience from 6 until 18 and the night's otherwise.
earshot_status earshot_war3_set_time_of_day(earshot_war3* audio, float hours);
/// Runs a native for the `local` player only, or for everyone if `local` is EARSHOT_NONE. `result`
/// may be NULL. Fails with EARSHOT_BAD_ARGUMENT for an unknown native.
earshot_status earshot_war3_call(earshot_war3* audio, const char* native,
                                 const earshot_war3_value* arguments, size_t count,
                                 earshot_id local, earshot_war3_value* result);
/// Saves the handles, voices, volumes and units, to keep with an `earshot_server_save` of the same
/// moment. Free `save` with `earshot_bytes_free`.
earshot_status earshot_war3_save(const earshot_war3* audio, earshot_bytes* save);
/// Restores a save. Call it together with `earshot_server_restore`. On failure nothing changes.
earshot_status earshot_war3_restore(earshot_war3* audio, const uint8_t* save, size_t size);

/// Adds a unit, or changes its type and owner. `type` is an id such as "hfoo", and the call fails
/// if the tables lack it. `owner` may be EARSHOT_NONE. In the functions below, an unknown unit or
/// player plays nothing and is not an error.
earshot_status earshot_war3_set_unit(earshot_war3* audio, earshot_id unit, const char* type,
                                     earshot_id owner);
/// Removes a unit and stops its loops.
earshot_status earshot_war3_remove_unit(earshot_war3* audio, earshot_id unit);
/// Plays the unit's reply to being selected, for that player only.
earshot_status earshot_war3_select(earshot_war3* audio, earshot_id player, earshot_id unit);
/// Plays the unit's reply to an order, or to an attack order, for that player only.
earshot_status earshot_war3_order(earshot_war3* audio, earshot_id player, earshot_id unit,
                                  bool attack);
/// Plays the unit's `Ready` reply for its owner only.
earshot_status earshot_war3_train(earshot_war3* audio, earshot_id unit);
/// Stops the unit's building loop, and plays the skin's `JobDoneSound` for its owner only.
earshot_status earshot_war3_complete_construction(earshot_war3* audio, earshot_id unit);
/// Plays the attacker's weapon, 0 or 1, on the target's armour, for all players in range.
earshot_status earshot_war3_hit(earshot_war3* audio, earshot_id attacker, earshot_id target,
                                int weapon);
/// Stops the unit's loops and plays its `Death` sound, for a host with no models.
earshot_status earshot_war3_die(earshot_war3* audio, earshot_id unit);
/// Plays the sound of a model's animation event, such as "SNDxDFOO", on any placed entity.
earshot_status earshot_war3_model_event(earshot_war3* audio, earshot_id unit, const char* event);
/// Starts or stops the unit's building loop, or its movement loop if `building` is false.
earshot_status earshot_war3_set_loop(earshot_war3* audio, earshot_id unit, bool building, bool on);
/// Plays the sound for an error key, such as "Nogold", for that player only.
earshot_status earshot_war3_command_error(earshot_war3* audio, earshot_id player,
                                          const char* error);
/// Plays the sound for a skin key, such as "UnderAttackSound", for that player only.
earshot_status earshot_war3_alert(earshot_war3* audio, earshot_id player, const char* key);
/// Plays a row of the sound tables once, on an entity or at a position, for one player or for
/// everyone. `on` and `to` may be EARSHOT_NONE, and `at` may be NULL. An unknown label plays
/// nothing.
earshot_status earshot_war3_play(earshot_war3* audio, const char* label, earshot_id on,
                                 const earshot_vec3* at, earshot_id to);

// NOLINTEND(readability-identifier-naming)
#ifdef __cplusplus
}
#endif
#if defined(EARSHOT_BUILDING_C) && defined(__GNUC__)
#pragma GCC visibility pop
#endif

#endif

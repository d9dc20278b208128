#ifndef EARSHOT_EARSHOT_H
#define EARSHOT_EARSHOT_H

// Earshot for C99, and for any language that can call C. Most functions do what their C++
// namesakes do, and those headers give the detail. docs/api.md says which thread calls each.
//
// - A call that gives an `earshot_status` has a message in `earshot_last_error` when it fails.
// - Start options from their `_defaults` function. Those with no required field may be NULL.
// - Texts are UTF-8. Earshot copies what it is given. What it passes to a callback lasts only for
//   that call, and a callback must return normally.
// - From `send`, `hear` and a server's `on_problem`, calls on that same object are refused. The
//   other callbacks may call anything but its `update`, `receive`, `save`, `restore` and `destroy`.
// - `libearshot-server` needs no audio library, and has all but the `earshot_client_` functions.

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

typedef enum earshot_status {
  EARSHOT_OK,
  EARSHOT_BAD_ARGUMENT,  // Also for a NULL that may not be one.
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
  // After either of these, destroy the object: it may be half changed.
  EARSHOT_OUT_OF_MEMORY = 100,
  EARSHOT_INTERNAL
} earshot_status;

/// Such as "0.1.0".
const char* earshot_version(void);
/// Why this thread's latest failed call failed. It is one printable line.
const char* earshot_last_error(void);

typedef int64_t earshot_time;  ///< In microseconds.
typedef uint64_t earshot_id;   ///< The host's own number for a player or an entity.
#define EARSHOT_NONE UINT64_MAX
#define EARSHOT_SECOND INT64_C(1000000)
#define EARSHOT_MAX_PACKET 1200

typedef struct earshot_vec3 {
  float x, y, z;
} earshot_vec3;

typedef struct earshot_space {
  float units_per_metre;
  earshot_vec3 right, ahead, up;
} earshot_space;

/// Bytes that Earshot has made for the caller.
typedef struct earshot_bytes {
  uint8_t* data;
  size_t size;
} earshot_bytes;
void earshot_bytes_free(earshot_bytes* bytes);

/// Where there is none, problems go to standard error.
typedef void (*earshot_on_problem)(void* user, earshot_status status, const char* message);

// ---- Files

/// Searched in the order added. Servers and clients copy it, so it may then be destroyed.
typedef struct earshot_mounts earshot_mounts;

/// The host's own files. It is called from several threads, but for each file from one at a time.
typedef struct earshot_reader {
  void* user;  ///< It must outlive all that has these mounts.
  /// NULL if there is no such file. Names have forward slashes, and never lead outside.
  void* (*open)(void* user, const char* name, uint64_t* size);
  /// Fills all of `into`, which is never past the file's end, or gives false.
  bool (*read)(void* file, uint64_t offset, void* into, size_t size);
  void (*close)(void* file);
} earshot_reader;

earshot_status earshot_mounts_create(earshot_mounts** mounts);
void earshot_mounts_destroy(earshot_mounts* mounts);
earshot_status earshot_mounts_add_folder(earshot_mounts* mounts, const char* path);
earshot_status earshot_mounts_add_pak(earshot_mounts* mounts, const char* path);
earshot_status earshot_mounts_add_reader(earshot_mounts* mounts, const earshot_reader* reader);

// ---- Sounds

typedef uint64_t earshot_sound;  ///< One playing of a sound. 0 is none.

enum {
  EARSHOT_BUS_EFFECTS,
  EARSHOT_BUS_DIALOGUE,
  EARSHOT_BUS_INTERFACE,
  EARSHOT_BUS_SOUNDTRACK,
  EARSHOT_BUS_PERFORMANCE,
  EARSHOT_BUS_MOVIE,
  EARSHOT_BUS_COUNT = 16
};

enum { EARSHOT_TO_ALL_BUT, EARSHOT_TO_ONLY, EARSHOT_TO_OWNER };
/// All zeros is everyone, and so is a NULL pointer to one.
typedef struct earshot_audience {
  int kind;
  const earshot_id* players;
  size_t count;
} earshot_audience;

typedef struct earshot_sound_options {
  bool has_place;  ///< Without it, `at` is ignored.
  earshot_vec3 at;
  earshot_id on;  ///< An entity, or EARSHOT_NONE.
  uint8_t channel;
  bool unplaced;
  earshot_audience to;
  float volume, pitch;
  bool loop, merged_loop;
  earshot_time fade_in, offset, delay;
  float min_distance, range;    ///< Negative: 1 m and 100 m.
  earshot_vec3 cone_direction;  ///< All zeros: no cone.
  float cone_inner_degrees, cone_outer_degrees, cone_outer_volume;
  bool through_walls;
  int16_t priority;
  uint8_t bus;
  earshot_id predicted_by;  ///< A player, or EARSHOT_NONE.
  uint64_t prediction_key;
} earshot_sound_options;
earshot_sound_options earshot_sound_defaults(void);

// ---- The server

typedef struct earshot_server earshot_server;

typedef struct earshot_hearing {
  bool audible;
  float volume, cutoff;
} earshot_hearing;

typedef struct earshot_environment {
  float level, decay_seconds, brightness, size_metres;
} earshot_environment;
/// Such as "hall" or "cave".
earshot_status earshot_environment_named(const char* name, earshot_environment* environment);

typedef struct earshot_server_options {
  void* user;  ///< For the callbacks.
  /// Required.
  void (*send)(void* user, earshot_id player, bool reliable, const uint8_t* bytes, size_t size);
  const earshot_mounts* mounts;
  earshot_space space;
  bool replicate_entities, only_clients_know_places;
  size_t max_sounds;
  uint64_t seed;  ///< Of random playlists.
  bool performances_allowed;
  /// `hearing` comes in as heard in full.
  void (*hear)(void* user, earshot_id player, const earshot_vec3* listener,
               const earshot_vec3* sound, earshot_hearing* hearing);
  void (*on_player_dropped)(void* user, earshot_id player, const char* why);
  void (*on_sound_ended)(void* user, earshot_sound sound);
  earshot_on_problem on_problem;
} earshot_server_options;
earshot_server_options earshot_server_defaults(void);

earshot_status earshot_server_create(const earshot_server_options* options,
                                     earshot_server** server);
void earshot_server_destroy(earshot_server* server);
earshot_status earshot_server_update(earshot_server* server, earshot_time now);
earshot_status earshot_server_receive(earshot_server* server, earshot_id player,
                                      const uint8_t* bytes, size_t size, earshot_time now);
earshot_status earshot_server_set_paused(earshot_server* server, bool paused);
earshot_status earshot_server_save(earshot_server* server, earshot_time now, earshot_bytes* save);
earshot_status earshot_server_restore(earshot_server* server, const uint8_t* save, size_t size,
                                      earshot_time now);

earshot_status earshot_server_add_player(earshot_server* server, earshot_id player,
                                         earshot_vec3 at);
earshot_status earshot_server_remove_player(earshot_server* server, earshot_id player);
earshot_status earshot_server_place_player(earshot_server* server, earshot_id player,
                                           earshot_vec3 at);
earshot_status earshot_server_set_player_entity(earshot_server* server, earshot_id player,
                                                earshot_id entity);
earshot_status earshot_server_set_environment(earshot_server* server, earshot_id player,
                                              earshot_environment environment);
/// At least 500. With 0, the default, the player is sent what their link carries.
earshot_status earshot_server_set_max_rate(earshot_server* server, earshot_id player,
                                           double bytes_per_second);
/// A player hears the effects and performers of their own instance, which is 0 at first.
earshot_status earshot_server_set_instance(earshot_server* server, earshot_id player,
                                           uint64_t instance);
#define EARSHOT_EVERY_INSTANCE UINT64_MAX  ///< For an entity or a sound.
earshot_status earshot_server_set_entity_instance(earshot_server* server, earshot_id entity,
                                                  uint64_t instance);
/// Called before the update that starts the sound, it keeps other instances from hearing any of it.
earshot_status earshot_server_set_sound_instance(earshot_server* server, earshot_sound sound,
                                                 uint64_t instance);
earshot_status earshot_server_place_entity(earshot_server* server, earshot_id entity,
                                           earshot_vec3 at);
earshot_status earshot_server_glide_entity(earshot_server* server, earshot_id entity,
                                           earshot_vec3 to, earshot_time duration);
earshot_status earshot_server_remove_entity(earshot_server* server, earshot_id entity);
earshot_status earshot_server_set_owner(earshot_server* server, earshot_id entity,
                                        earshot_id player);

earshot_status earshot_server_precache(earshot_server* server, const char* name);
earshot_status earshot_server_unload(earshot_server* server, const char* name);
earshot_status earshot_server_set_length(earshot_server* server, const char* name,
                                         earshot_time length);
/// `sound` may be NULL.
earshot_status earshot_server_play(earshot_server* server, const char* name,
                                   const earshot_sound_options* options, earshot_sound* sound);
earshot_status earshot_server_stop(earshot_server* server, earshot_sound sound, earshot_time fade);
earshot_status earshot_server_set_volume(earshot_server* server, earshot_sound sound, float volume);
earshot_status earshot_server_set_pitch(earshot_server* server, earshot_sound sound, float pitch);
earshot_status earshot_server_set_position(earshot_server* server, earshot_sound sound,
                                           earshot_vec3 at);
earshot_status earshot_server_set_direction(earshot_server* server, earshot_sound sound,
                                            earshot_vec3 direction);
bool earshot_server_is_playing(const earshot_server* server, earshot_sound sound);
earshot_status earshot_server_cancel(earshot_server* server, earshot_id player, uint64_t key);

earshot_status earshot_server_allow_performing(earshot_server* server, earshot_id player,
                                               bool allowed);
/// Band 0 is none.
earshot_status earshot_server_set_band(earshot_server* server, earshot_id player, uint64_t band);
earshot_status earshot_server_start_band(earshot_server* server, uint64_t band);
earshot_status earshot_server_stop_performer(earshot_server* server, earshot_id player);

// ---- The soundtrack

enum { EARSHOT_MUSIC_BACKGROUND, EARSHOT_MUSIC_LIST, EARSHOT_MUSIC_THEME };
enum { EARSHOT_ORDER_USUAL, EARSHOT_ORDER_RANDOM, EARSHOT_ORDER_FIXED };

/// Its defaults are all zeros.
typedef struct earshot_music_options {
  earshot_audience to;
  int order, first_track;
  earshot_time offset, fade_in;
  bool loop_points;
} earshot_music_options;

typedef struct earshot_music_status {
  char track[256];  ///< Empty if there is no music.
  earshot_time position;
  bool is_theme, stopped;
} earshot_music_status;

earshot_status earshot_music_play(earshot_server* server, int kind, const char* const* tracks,
                                  size_t count, const earshot_music_options* options);
earshot_status earshot_music_clear_background(earshot_server* server, const earshot_audience* to);
earshot_status earshot_music_end_theme(earshot_server* server, const earshot_audience* to);
earshot_status earshot_music_stop(earshot_server* server, bool fade, const earshot_audience* to);
earshot_status earshot_music_resume(earshot_server* server, const earshot_audience* to);
earshot_status earshot_music_set_volume(earshot_server* server, bool of_theme, float volume,
                                        const earshot_audience* to);
earshot_status earshot_music_seek(earshot_server* server, bool in_theme, earshot_time position,
                                  const earshot_audience* to);
earshot_status earshot_music_get_status(earshot_server* server, earshot_id player,
                                        earshot_music_status* status);
earshot_status earshot_music_forget(earshot_server* server, earshot_id player);

// ---- Songs

typedef struct earshot_song earshot_song;

enum { EARSHOT_MIDI, EARSHOT_MUS, EARSHOT_MUZ, EARSHOT_MUSICIAN_TEXT, EARSHOT_ESONG };

typedef struct earshot_track_settings {
  bool muted, solo, accent;
  int instrument;  ///< The one that is played. With -1 the track is silent.
  int transpose;
} earshot_track_settings;

/// Its texts are safe to print, and last as long as the song.
typedef struct earshot_song_info {
  const char* title;
  double seconds, crop_from, crop_to;  ///< With no crop, the last two span all of it.
  size_t tracks, notes;
} earshot_song_info;

typedef struct earshot_track_info {
  const char* name;
  size_t notes;
  earshot_track_settings settings;
} earshot_track_info;

/// `name` is for messages and the title. `encoding` is of the texts. Either may be NULL.
earshot_status earshot_song_read(const uint8_t* bytes, size_t size, const char* name,
                                 const char* encoding, earshot_song** song);
/// A client that is playing it plays on.
void earshot_song_destroy(earshot_song* song);
earshot_status earshot_song_get_info(const earshot_song* song, earshot_song_info* info);
/// Tracks count from 0.
earshot_status earshot_song_get_track(const earshot_song* song, size_t track,
                                      earshot_track_info* info);
/// This and the next change later plays, and not those under way.
earshot_status earshot_song_set_track(earshot_song* song, size_t track,
                                      const earshot_track_settings* settings);
earshot_status earshot_song_crop(earshot_song* song, double from_seconds, double to_seconds);
/// `on_loss`, which may be NULL, is told of each thing that the format cannot hold.
earshot_status earshot_song_write(const earshot_song* song, int format,
                                  void (*on_loss)(void* user, const char* what), void* user,
                                  earshot_bytes* bytes);

// ---- The client

typedef struct earshot_client earshot_client;
typedef uint64_t earshot_playing;  ///< One playing of a song. 0 is none.

typedef struct earshot_note_event {
  earshot_playing playing;
  earshot_id performer;  ///< EARSHOT_NONE unless it came from the server.
  size_t track;
  int key, velocity;
  bool on, live;
} earshot_note_event;

typedef struct earshot_client_options {
  void* user;  ///< For the callbacks.
  /// Required.
  void (*send)(void* user, bool reliable, const uint8_t* bytes, size_t size);
  const earshot_mounts* mounts;
  earshot_space space;
  int rate, voices, voices_per_sound;
  bool linear_distance, linear_pan, steal_soonest_to_end;
  float doppler;
  earshot_time buffer;  ///< Negative, the default: it follows the server's tick.
  earshot_time music_crossfade;
  size_t cache_bytes;
  bool offline;      ///< Files load inside `update`, so nothing is late and every run is the same.
  const char* bank;  ///< A SoundFont or a folder of notes. NULL: the system's SoundFont.
  bool warcraft3_midi;  ///< Plays that game's MIDI ambience.
  void (*on_note)(void* user, const earshot_note_event* event);
  earshot_on_problem on_problem;
} earshot_client_options;
earshot_client_options earshot_client_defaults(void);

earshot_status earshot_client_create(const earshot_client_options* options,
                                     earshot_client** client);
/// Stop the audio thread first.
void earshot_client_destroy(earshot_client* client);
earshot_status earshot_client_receive(earshot_client* client, const uint8_t* bytes, size_t size);
earshot_status earshot_client_update(earshot_client* client);
earshot_status earshot_client_disconnect(earshot_client* client);
/// Fills twice `frames` floats, left and right in turn. It never allocates, locks or waits.
void earshot_client_render(earshot_client* client, float* out, size_t frames);
earshot_time earshot_client_delay(const earshot_client* client);

/// The directions may be NULL.
earshot_status earshot_client_set_listener(earshot_client* client, earshot_vec3 at,
                                           const earshot_vec3* ahead, const earshot_vec3* up);
earshot_status earshot_client_place_entity(earshot_client* client, earshot_id entity,
                                           earshot_vec3 at);
earshot_status earshot_client_remove_entity(earshot_client* client, earshot_id entity);
earshot_status earshot_client_predict(earshot_client* client, uint64_t key, const char* name,
                                      const earshot_sound_options* options);
earshot_status earshot_client_cancel(earshot_client* client, uint64_t key);
/// The game's music waits while it plays. If it began before the connection, it fades out when the
/// server is first heard from.
earshot_status earshot_client_play_menu_music(earshot_client* client, const char* const* tracks,
                                              size_t count);
earshot_status earshot_client_stop_menu_music(earshot_client* client);
earshot_status earshot_client_set_bus_volume(earshot_client* client, uint8_t bus, float volume);
earshot_status earshot_client_set_bus_paused(earshot_client* client, uint8_t bus, bool paused);
/// The player's own volumes, from 0, which is off, to 1.
earshot_status earshot_client_set_preferences(earshot_client* client, float music, float effects,
                                              float performances);

/// For this player alone. `playing` may be NULL.
earshot_status earshot_client_play_song(earshot_client* client, const earshot_song* song,
                                        double from_seconds, earshot_playing* playing);
earshot_status earshot_client_stop_song(earshot_client* client, earshot_playing playing);
/// In seconds. Negative once it is over.
double earshot_client_song_position(earshot_client* client, earshot_playing playing);

enum { EARSHOT_IDLE, EARSHOT_READY, EARSHOT_STARTING, EARSHOT_PLAYING };
earshot_status earshot_client_perform(earshot_client* client, const earshot_song* song,
                                      double from_seconds);
earshot_status earshot_client_get_ready(earshot_client* client, const earshot_song* song);
earshot_status earshot_client_start_band(earshot_client* client);
earshot_status earshot_client_stop_band(earshot_client* client);
earshot_status earshot_client_stop_performing(earshot_client* client);
/// In the song's own seconds. Negative unless it is playing.
double earshot_client_performance_position(earshot_client* client);
int earshot_client_performer_state(earshot_client* client);

/// Layers are from 0 to 15. Instruments are General MIDI programs from 0, and drum kits from 128.
earshot_status earshot_client_set_instrument(earshot_client* client, int layer, int instrument);
earshot_status earshot_client_note_on(earshot_client* client, int layer, int key, int velocity);
earshot_status earshot_client_note_off(earshot_client* client, int layer, int key);
earshot_status earshot_client_set_sustain(earshot_client* client, int layer, bool down);
earshot_status earshot_client_release_all(earshot_client* client);
earshot_status earshot_client_receive_midi(earshot_client* client, const uint8_t* message,
                                           size_t size);

typedef struct earshot_musician {
  earshot_id player;
  uint64_t band;
  bool is_ready, is_playing, live;
  const char* title;  ///< Safe to print.
  earshot_vec3 at;
} earshot_musician;
/// Lists this player as a musician even while they are not performing. `version` is the game's own.
earshot_status earshot_client_say_hello(earshot_client* client, const char* version);
earshot_status earshot_client_list_musicians(earshot_client* client,
                                             void (*visit)(void* user, const earshot_musician* one),
                                             void* user);
earshot_status earshot_client_set_muted(earshot_client* client, earshot_id player, bool muted);

// ---- Warcraft III, unless Earshot was built without it

typedef struct earshot_war3 earshot_war3;

enum {
  EARSHOT_WAR3_NOTHING,  ///< As an argument: null.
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

typedef struct earshot_war3_value {
  int type;
  int64_t integer;     ///< Unless the type is one of those below.
  float reals[4];      ///< A real; a location's x and y; a rect's least x and y, and greatest.
  const char* string;  ///< Of a result, it lasts until the next call.
} earshot_war3_value;

typedef struct earshot_war3_native {
  const char* name;
  const uint8_t* takes;
  size_t count;
  int returns;
  bool is_blizzard;  ///< A VM that runs `Blizzard.j` itself leaves it out.
  bool sleeps;       ///< Its result is the seconds for which the script is to sleep.
} earshot_war3_native;

/// Both count from 0, and give false past the last. What they point to lasts for ever.
bool earshot_war3_get_native(size_t index, earshot_war3_native* native);
bool earshot_war3_get_constant(size_t index, const char** name, earshot_war3_value* value);

/// Any of the three may be NULL.
earshot_status earshot_mounts_add_war3(earshot_mounts* mounts, const char* folder, const char* map,
                                       const char* campaign);
/// For the server and its clients.
earshot_space earshot_war3_space(void);

/// Its defaults are all zeros.
typedef struct earshot_war3_options {
  bool reign_of_chaos, rounds_percentages;
  uint64_t seed;
} earshot_war3_options;

/// It takes the server's mounts and `on_problem`. Destroy it before the server.
earshot_status earshot_war3_create(earshot_server* server, const earshot_war3_options* options,
                                   earshot_war3** audio);
void earshot_war3_destroy(earshot_war3* audio);
/// `race` is "Human", "Orc", "NightElf", "Undead" or "Default".
earshot_status earshot_war3_set_player(earshot_war3* audio, earshot_id player, const char* race);
earshot_status earshot_war3_remove_player(earshot_war3* audio, earshot_id player);
/// Call it just before `earshot_server_update`, with the same time.
earshot_status earshot_war3_update(earshot_war3* audio, earshot_time now);
/// In place of `earshot_server_set_paused`.
earshot_status earshot_war3_set_paused(earshot_war3* audio, bool paused);
earshot_status earshot_war3_set_time_of_day(earshot_war3* audio, float hours);
/// For everyone if `local` is EARSHOT_NONE. `result` may be NULL.
earshot_status earshot_war3_call(earshot_war3* audio, const char* native,
                                 const earshot_war3_value* arguments, size_t count,
                                 earshot_id local, earshot_war3_value* result);
earshot_status earshot_war3_save(const earshot_war3* audio, earshot_bytes* save);
earshot_status earshot_war3_restore(earshot_war3* audio, const uint8_t* save, size_t size);

/// `type` is such as "hfoo". Fails if the tables lack it.
earshot_status earshot_war3_set_unit(earshot_war3* audio, earshot_id unit, const char* type,
                                     earshot_id owner);
earshot_status earshot_war3_remove_unit(earshot_war3* audio, earshot_id unit);
earshot_status earshot_war3_select(earshot_war3* audio, earshot_id player, earshot_id unit);
earshot_status earshot_war3_order(earshot_war3* audio, earshot_id player, earshot_id unit,
                                  bool attack);
earshot_status earshot_war3_train(earshot_war3* audio, earshot_id unit);
earshot_status earshot_war3_complete_construction(earshot_war3* audio, earshot_id unit);
earshot_status earshot_war3_hit(earshot_war3* audio, earshot_id attacker, earshot_id target,
                                int weapon);
earshot_status earshot_war3_die(earshot_war3* audio, earshot_id unit);
earshot_status earshot_war3_model_event(earshot_war3* audio, earshot_id unit, const char* event);
earshot_status earshot_war3_set_loop(earshot_war3* audio, earshot_id unit, bool building, bool on);
earshot_status earshot_war3_command_error(earshot_war3* audio, earshot_id player,
                                          const char* error);
earshot_status earshot_war3_alert(earshot_war3* audio, earshot_id player, const char* key);
/// `on` and `to` may be EARSHOT_NONE, and `at` NULL. An unknown label is silent.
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

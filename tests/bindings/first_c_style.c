// A program in the style of version 0.1, which knew nothing of `struct_size`. It zeroes structs,
// initialises them by position and by name, and leaves those that come out uninitialised.

#include <earshot/earshot.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition)

static void check(bool holds, const char* condition) {
  if (holds) return;
  fprintf(stderr, "%s is false; the last error is: %s\n", condition, earshot_last_error());
  exit(1);
}

// One second of a square wave at half of full scale, in 8 bits at 8 kHz.
static uint8_t wav[8044] =
    "RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0data\x40\x1f\0";
static const uint8_t midi[] =
    "MThd\0\0\0\6\0\0\0\1\0\x64MTrk\0\0\0\x0c\0\x90\x3c\x64\x64\x80\x3c\0\0\xff\x2f\0";
static earshot_server* server;
static earshot_client* client;
static earshot_time now;

static void* open_file(void* user, const char* name, uint64_t* size) {
  *size = sizeof wav;
  return strcmp(name, "a.wav") == 0 ? user : NULL;
}
static bool read_file(void* file, uint64_t offset, void* into, size_t size) {
  memcpy(into, (uint8_t*)file + offset, size);
  return true;
}
static void close_file(void* file) { (void)file; }
static void send_down(void* user, earshot_id to, bool reliable, const uint8_t* bytes, size_t size) {
  (void)user, (void)to, (void)reliable;
  earshot_client_receive(client, bytes, size);
}
static void send_up(void* user, bool reliable, const uint8_t* bytes, size_t size) {
  (void)user, (void)reliable;
  earshot_server_receive(server, 1, bytes, size, now);
}

static float peak_of_half_a_second(void) {
  float peak = 0;
  for (int tick = 0; tick < 50; ++tick, now += EARSHOT_SECOND / 100) {
    float samples[960];
    earshot_server_update(server, now);
    earshot_client_update(client);
    earshot_client_render(client, samples, 480);
    for (int i = 0; i < 960; ++i) peak = samples[i] > peak ? samples[i] : peak;
  }
  return peak;
}

static void play_music(void) {
  const char* const tracks[] = {"a.wav"};
  const earshot_music_options to_nobody = {{EARSHOT_TO_ONLY, NULL, 0}, 0, 0, 0, 0, false};
  CHECK(!earshot_music_play(server, EARSHOT_MUSIC_LIST, tracks, 1, &to_nobody));
  CHECK(peak_of_half_a_second() == 0);
  const earshot_music_options later = {.offset = EARSHOT_SECOND / 4};
  CHECK(!earshot_music_play(server, EARSHOT_MUSIC_LIST, tracks, 1, &later));
  CHECK(peak_of_half_a_second() > 0.3F);
  earshot_music_status status;
  memset(&status, 0xab, sizeof status);
  CHECK(!earshot_music_get_status(server, 1, &status));
  CHECK(strcmp(status.track, "a.wav") == 0 && status.position > EARSHOT_SECOND / 2);
}

static void read_a_song(void) {
  earshot_song* song;
  CHECK(!earshot_song_read(midi, sizeof midi - 1, NULL, NULL, &song));
  const earshot_track_settings settings = {false, false, true, 46, 12};
  CHECK(!earshot_song_set_track(song, 0, &settings));
  earshot_song_info info;
  earshot_track_info track;
  memset(&info, 0xab, sizeof info);
  memset(&track, 0xab, sizeof track);
  CHECK(!earshot_song_get_info(song, &info) && info.notes == 1);
  CHECK(!earshot_song_get_track(song, 0, &track) && track.settings.transpose == 12);
  earshot_song_destroy(song);
}

int main(void) {
  for (size_t i = 44; i < sizeof wav; ++i) wav[i] = i % 40 < 20 ? 64 : 192;
  const earshot_reader reader = {wav, open_file, read_file, close_file};
  earshot_mounts* mounts;
  CHECK(!earshot_mounts_create(&mounts) && !earshot_mounts_add_reader(mounts, &reader));
  earshot_server_options hosting = earshot_server_defaults();
  hosting.send = send_down;
  hosting.mounts = mounts;
  earshot_client_options playing = earshot_client_defaults();
  playing.send = send_up;
  playing.mounts = mounts;
  playing.offline = true;
  CHECK(!earshot_server_create(&hosting, &server) && !earshot_client_create(&playing, &client));
  CHECK(!earshot_server_add_player(server, 1, (earshot_vec3){0, 0, 0}));
  play_music();
  read_a_song();
  earshot_client_destroy(client);
  earshot_server_destroy(server);
  earshot_mounts_destroy(mounts);
  return 0;
}

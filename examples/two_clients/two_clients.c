// The same scene as two_clients.cpp, in plain C and on a perfect link.
// CMakeLists.txt builds it. Its argument is the folder examples/demo.

#include <earshot/earshot.h>
#include <stdio.h>
#include <stdlib.h>

enum { ticks_a_second = 50, frames_a_tick = 48000 / ticks_a_second };

static earshot_server* server;
static earshot_client* clients[2];
static FILE* recordings[2];
static earshot_id ids[2] = {0, 1};
static earshot_time now;

static void check(earshot_status status) {
  if (status == EARSHOT_OK) return;
  fprintf(stderr, "%s\n", earshot_last_error());
  exit(EXIT_FAILURE);
}

// A game would put these bytes on its network.
static void to_client(void* user, earshot_id player, bool reliable, const uint8_t* bytes,
                      size_t size) {
  (void)user, (void)reliable;
  check(earshot_client_receive(clients[player], bytes, size));
}

static void to_server(void* user, bool reliable, const uint8_t* bytes, size_t size) {
  (void)reliable;
  check(earshot_server_receive(server, *(earshot_id*)user, bytes, size, now));
}

static void join(earshot_id player, earshot_vec3 at, const earshot_mounts* mounts,
                 const char* file) {
  earshot_client_options options = earshot_client_defaults();
  options.user = &ids[player];
  options.send = to_server;
  options.mounts = mounts;
  options.offline = true;
  check(earshot_client_create(&options, &clients[player]));
  check(earshot_client_set_listener(clients[player], at, NULL, NULL));
  check(earshot_server_add_player(server, player, at));
  recordings[player] = fopen(file, "wb");
  if (recordings[player] != NULL) return;
  perror(file);
  exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
  earshot_mounts* mounts = NULL;
  check(earshot_mounts_create(&mounts));
  check(earshot_mounts_add_folder(mounts, argc > 1 ? argv[1] : "."));

  earshot_server_options options = earshot_server_defaults();
  options.send = to_client;
  options.mounts = mounts;
  check(earshot_server_create(&options, &server));

  join(0, (earshot_vec3){-2, 0, 0}, mounts, "ann.raw");
  earshot_sound_options bell = earshot_sound_defaults();
  bell.has_place = true;
  check(earshot_server_play(server, "bell.ogg", &bell, NULL));

  for (; now < 4 * EARSHOT_SECOND; now += EARSHOT_SECOND / ticks_a_second) {
    if (now == EARSHOT_SECOND) join(1, (earshot_vec3){2, 0, 0}, mounts, "bob.raw");
    check(earshot_server_update(server, now));
    for (int player = 0; player < 2 && clients[player] != NULL; ++player) {
      float samples[2 * frames_a_tick];
      check(earshot_client_update(clients[player]));
      earshot_client_render(clients[player], samples, frames_a_tick);
      fwrite(samples, sizeof samples, 1, recordings[player]);
    }
  }

  for (int player = 0; player < 2; ++player) {
    fclose(recordings[player]);
    earshot_client_destroy(clients[player]);
  }
  earshot_server_destroy(server);
  earshot_mounts_destroy(mounts);
  puts("Wrote ann.raw and bob.raw");
  return 0;
}

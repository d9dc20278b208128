#include "client.hpp"

using namespace earshot;
using namespace earshot::c;

double earshot_client_song_position(earshot_client* client, earshot_playing playing) {
  if (client == nullptr) return -1;
  return client->object.songs().position(handle_of<SongId>(playing)).value_or(Seconds{-1}).count();
}

double earshot_client_performance_position(earshot_client* client) {
  return client != nullptr ? client->object.performer().position().value_or(Seconds{-1}).count()
                           : -1;
}

int earshot_client_performer_state(earshot_client* client) {
  static_assert(static_cast<int>(PerformerState::playing) == EARSHOT_PLAYING);
  return client != nullptr ? static_cast<int>(client->object.performer().state()) : EARSHOT_IDLE;
}

earshot_status earshot_client_play_song(earshot_client* client, const earshot_song* song,
                                        double from_seconds, earshot_playing* playing) {
  return with(client, [&](Client& it) {
    if (playing != nullptr) *playing = 0;
    const std::shared_ptr<const Song>& notes = given(song, "song").object;
    auto played =
        it.songs().play(notes, {.from = std::max(Seconds{from_seconds}, notes->span().from)});
    if (played && playing != nullptr) *playing = to_c(*played);
    return played;
  });
}

earshot_status earshot_client_stop_song(earshot_client* client, earshot_playing playing) {
  return with(client, [&](Client& it) { it.songs().stop(handle_of<SongId>(playing)); });
}

earshot_status earshot_client_perform(earshot_client* client, const earshot_song* song,
                                      double from_seconds) {
  return with(client, [&](Client& it) {
    return it.performer().play(given(song, "song").object, Seconds{from_seconds});
  });
}

earshot_status earshot_client_get_ready(earshot_client* client, const earshot_song* song) {
  return with(client,
              [&](Client& it) { return it.performer().get_ready(given(song, "song").object); });
}

earshot_status earshot_client_start_band(earshot_client* client) {
  return with(client, [&](Client& it) { it.performer().start_band(); });
}

earshot_status earshot_client_stop_performing(earshot_client* client) {
  return with(client, [&](Client& it) { it.performer().stop(); });
}

earshot_status earshot_client_set_instrument(earshot_client* client, int layer, int instrument) {
  return with(client, [&](Client& it) { it.live().set_instrument(layer, instrument); });
}

earshot_status earshot_client_note_on(earshot_client* client, int layer, int key, int velocity) {
  return with(client, [&](Client& it) { it.live().note_on(layer, key, velocity); });
}

earshot_status earshot_client_note_off(earshot_client* client, int layer, int key) {
  return with(client, [&](Client& it) { it.live().note_off(layer, key); });
}

earshot_status earshot_client_set_sustain(earshot_client* client, int layer, bool down) {
  return with(client, [&](Client& it) { it.live().set_sustain(layer, down); });
}

earshot_status earshot_client_set_sostenuto(earshot_client* client, int layer, bool down) {
  return with(client, [&](Client& it) { it.live().set_sostenuto(layer, down); });
}

earshot_status earshot_client_set_bend(earshot_client* client, int layer, float semitones) {
  return with(client, [&](Client& it) { it.live().set_bend(layer, semitones); });
}

earshot_status earshot_client_set_controller(earshot_client* client, int layer, int controller,
                                             float position) {
  static_assert(static_cast<int>(key_pressure(0)) == EARSHOT_CONTROLLER_KEY_PRESSURE);
  return with(client, [&](Client& it) {
    if (std::in_range<std::uint8_t>(controller))
      it.live().set_controller(layer, static_cast<Controller>(controller), position);
  });
}

earshot_status earshot_client_set_portamento(earshot_client* client, int layer, earshot_time time) {
  return with(client, [&](Client& it) { it.live().set_portamento(layer, Time{time}); });
}

earshot_status earshot_client_release_all(earshot_client* client) {
  return with(client, [&](Client& it) { it.live().release_all(); });
}

earshot_status earshot_client_list_musicians(earshot_client* client,
                                             void (*visit)(void* user, const earshot_musician* one),
                                             void* user) {
  return with(client, [&](Client& it) {
    given(visit, "visit");
    for (const Musician& each : it.musicians().list()) {
      const Musician::Playing playing = each.playing.value_or(Musician::Playing{});
      const earshot_musician one{static_cast<earshot_id>(each.player),
                                 static_cast<std::uint64_t>(each.band),
                                 each.ready.has_value(),
                                 each.playing.has_value(),
                                 playing.live,
                                 playing.title.c_str(),
                                 to_c(playing.at),
                                 sizeof one};
      visit(user, &one);
    }
  });
}

earshot_status earshot_client_set_muted(earshot_client* client, earshot_id player, bool muted) {
  return with(client, [&](Client& it) { it.musicians().set_muted(PlayerId{player}, muted); });
}

earshot_status earshot_client_stop_band(earshot_client* client) {
  return with(client, [&](Client& it) { it.performer().stop_band(); });
}

earshot_status earshot_client_receive_midi(earshot_client* client, const uint8_t* message,
                                           size_t size) {
  return with(client, [&](Client& it) { it.live().receive_midi(items(message, size, "message")); });
}

earshot_status earshot_client_say_hello(earshot_client* client, const char* version) {
  return with(client, [&](Client& it) {
    return it.musicians().say_hello({std::string{text(version, "version")}});
  });
}

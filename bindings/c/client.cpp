#include "client.hpp"

#if EARSHOT_WARCRAFT3
#include "earshot/warcraft3/midi.hpp"
#endif

using namespace earshot;
using namespace earshot::c;

namespace {

Result<Bank> bank_of(const earshot_client_options& from) {
  if (from.bank == nullptr) return Bank{};
  return from.bank_in_mounts ? Bank::open(from_c(from.mounts), from.bank)
                             : Bank::open(path_of(from.bank));
}

ClientOptions options_of(const earshot_client_options& from, const Bank& bank,
                         const ReentryGuard& reentry) {
  ClientOptions made{
      .mounts = from_c(from.mounts),
      .space = from_c(from.space),
      .rules = {.voices = from.voices,
                .voices_per_sound = from.voices_per_sound,
                .stealing =
                    from.steal_soonest_to_end ? Stealing::soonest_to_end : Stealing::quietest,
                .curve = from.linear_distance ? DistanceCurve::linear : DistanceCurve::inverse,
                .pan = from.linear_pan ? PanLaw::linear : PanLaw::equal_power,
                .doppler = from.doppler,
                .music_crossfade = Time{from.music_crossfade},
                .air_absorption = from.air_absorption,
                .travel_time = from.travel_time,
                .song_effects = !from.no_song_effects,
                .level_songs = !from.no_song_levelling},
      .rate = from.rate,
      .buffer = from.buffer < 0 ? std::nullopt : std::optional{Time{from.buffer}},
      .loading = from.offline ? Loading::in_step : Loading::threads,
      .cache_bytes = from.cache_bytes,
      .on_problem = reporter(from.on_problem, from.user),
      .bank = bank};
  // These throw for a bad value. In the list above, GCC 12 would then destroy `rules` twice.
  made.speakers = speakers_of(from.speakers);
  made.hrtf = from_c(from.hrtf);
  made.mix = from_c(from.mix);
  if (from.send != nullptr) {
    made.send = [from](Delivery delivery, Packet packet) {
      from.send(from.user, delivery == Delivery::reliable, packet.data(), packet.size());
    };
    made.send = reentry.locked_during(made.send);
  }
  if (from.definitions != nullptr) made.definitions = from.definitions;
  add_sound_callbacks(from, made);
  made.occlusion = occlusion_of(from.occlusion, from.user, reentry);
  made.occlusion_interval = Time{from.occlusion_interval};
  if (from.warcraft3_midi) {
#if EARSHOT_WARCRAFT3
    made.other_formats = warcraft3::midi_decoder(made.mounts, bank);
#else
    throw std::invalid_argument{"this Earshot was built without Warcraft III"};
#endif
  }
  if (from.on_note == nullptr) return made;
  made.on_note = [from](const NoteEvent& note) {
    const auto event = with_size<earshot_note_event>(
        {to_c(note.song), static_cast<earshot_id>(note.performer.value_or(PlayerId{EARSHOT_NONE})),
         note.track, note.key, note.velocity, note.on, note.live});
    from.on_note(from.user, &event);
  };
  return made;
}

}  // namespace

earshot_status earshot_client_init(earshot_client_options* options) {
  return store_result(options, "options", [] {
    const ClientOptions usual;
    return earshot_client_options{.space = to_c(usual.space),
                                  .rate = usual.rate,
                                  .voices = usual.rules.voices,
                                  .voices_per_sound = usual.rules.voices_per_sound,
                                  .buffer = -1,
                                  .cache_bytes = usual.cache_bytes,
                                  .occlusion_interval = usual.occlusion_interval.count()};
  });
}

earshot_status earshot_client_create(const earshot_client_options* options,
                                     earshot_client** client) {
  return attempt([&] {
    earshot_client*& made = cleared(client, "client");
    const ReentryGuard reentry;
    const earshot_client_options from = load(options, "options", earshot_client_init);
    return bank_of(from)
        .and_then([&](const Bank& bank) { return Client::create(options_of(from, bank, reentry)); })
        .map([&](Client created) { made = new earshot_client{std::move(created), reentry}; });
  });
}

void earshot_client_destroy(earshot_client* client) { delete client; }

void earshot_client_render(earshot_client* client, float* out, size_t frames) {
  earshot_client_render_channels(client, out, frames, 2);
}

earshot_time earshot_client_delay(const earshot_client* client) {
  return client != nullptr ? client->object.delay().count() : 0;
}

earshot_status earshot_client_receive(earshot_client* client, const uint8_t* bytes, size_t size) {
  return with(client, [&](Client& it) { return it.receive(items(bytes, size, "bytes")); });
}

earshot_status earshot_client_update(earshot_client* client) {
  return with(client, [&](Client& it) { it.update(); });
}

earshot_status earshot_client_disconnect(earshot_client* client) {
  return with(client, [&](Client& it) { it.disconnect(); });
}

earshot_status earshot_client_set_listener(earshot_client* client, earshot_vec3 at,
                                           const earshot_vec3* ahead, const earshot_vec3* up) {
  return with(client,
              [&](Client& it) { it.set_listener({from_c(at), from_c(ahead), from_c(up)}); });
}

earshot_status earshot_client_jump_listener(earshot_client* client, earshot_vec3 at,
                                            const earshot_vec3* ahead, const earshot_vec3* up) {
  return with(client, [&](Client& it) {
    it.set_listener({.at = from_c(at), .ahead = from_c(ahead), .up = from_c(up), .jumped = true});
  });
}

earshot_status earshot_client_place_entity(earshot_client* client, earshot_id entity,
                                           earshot_vec3 at) {
  return with(client, [&](Client& it) { it.place_entity(EntityId{entity}, from_c(at)); });
}

earshot_status earshot_client_jump_entity(earshot_client* client, earshot_id entity,
                                          earshot_vec3 at) {
  return with(client, [&](Client& it) { it.jump_entity(EntityId{entity}, from_c(at)); });
}

earshot_status earshot_client_remove_entity(earshot_client* client, earshot_id entity) {
  return with(client, [&](Client& it) { it.remove_entity(EntityId{entity}); });
}

earshot_status earshot_client_predict(earshot_client* client, uint64_t key, const char* name,
                                      const earshot_sound_options* options) {
  return earshot_client_predict_sound(client, key, name, options, nullptr);
}

earshot_status earshot_client_cancel(earshot_client* client, uint64_t key) {
  return with(client, [&](Client& it) { it.cancel(PredictionKey{key}); });
}

earshot_status earshot_client_play_menu_music(earshot_client* client, const char* const* tracks,
                                              size_t count) {
  return with(client, [&](Client& it) { return it.play_menu_music(playlist_of(tracks, count)); });
}

earshot_status earshot_client_stop_menu_music(earshot_client* client) {
  return with(client, [&](Client& it) { it.stop_menu_music(); });
}

earshot_status earshot_client_set_bus_volume(earshot_client* client, uint8_t bus, float volume) {
  return with(client, [&](Client& it) { it.set_bus_volume(Bus{bus}, volume); });
}

earshot_status earshot_client_set_bus_paused(earshot_client* client, uint8_t bus, bool paused) {
  return with(client, [&](Client& it) { it.set_bus_paused(Bus{bus}, paused); });
}

earshot_status earshot_client_set_preferences(earshot_client* client, float music, float effects,
                                              float performances) {
  earshot_preferences preferences = earshot_preferences_defaults();
  preferences.music = {music > 0, music};
  preferences.effects = {effects > 0, effects};
  preferences.performances = {performances > 0, performances};
  return earshot_client_apply_preferences(client, &preferences);
}

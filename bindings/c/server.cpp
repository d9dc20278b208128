#include "values.hpp"

using namespace earshot;
using namespace earshot::c;

namespace {

ServerOptions options_of(const earshot_server_options& from, const ReentryGuard& reentry) {
  given(from.send, "the options' send");
  ServerOptions made{.send =
                         [from](PlayerId to, Delivery delivery, Packet packet) {
                           from.send(from.user, static_cast<earshot_id>(to),
                                     delivery == Delivery::reliable, packet.data(), packet.size());
                         },
                     .mounts = from_c(from.mounts),
                     .space = from_c(from.space),
                     .replicate_entities = from.replicate_entities,
                     .only_clients_know_places = from.only_clients_know_places,
                     .max_sounds = from.max_sounds,
                     .soundtrack = {.seed = from.seed},
                     .performances = {.allowed = from.performances_allowed},
                     .hearing_interval = Time{from.hearing_interval},
                     .on_problem = reporter(from.on_problem, from.user),
                     .occlusion = occlusion_of(from.occlusion, from.user, reentry),
                     .definitions = from.definitions != nullptr ? from.definitions : ""};
  if (from.hear != nullptr) {
    made.hearing = [from, hear = reentry.locked_during(std::function{from.hear})](
                       PlayerId player, Vec3 listener, Vec3 sound) {
      const Hearing full;
      earshot_hearing heard{full.audible, full.volume, full.cutoff};
      const earshot_vec3 here = to_c(listener);
      const earshot_vec3 there = to_c(sound);
      hear(from.user, static_cast<earshot_id>(player), &here, &there, &heard);
      return Hearing{heard.audible, heard.volume, heard.cutoff};
    };
  }
  made.on_player_dropped = [from, report = made.on_problem](PlayerId player, const Error& why) {
    if (from.on_player_dropped == nullptr) return report(why);
    from.on_player_dropped(from.user, static_cast<earshot_id>(player), why.message.c_str());
  };
  if (from.on_sound_ended != nullptr)
    made.on_sound_ended = [from](SoundId sound) { from.on_sound_ended(from.user, to_c(sound)); };
  made.send = reentry.locked_during(made.send);
  made.on_problem = reentry.locked_during(made.on_problem);
  return made;
}

SoundId id_of(earshot_sound sound) { return handle_of<SoundId>(sound); }

}  // namespace

earshot_status earshot_server_init(earshot_server_options* options) {
  return store_result(options, "options", [] {
    const ServerOptions usual;
    return earshot_server_options{.space = to_c(usual.space),
                                  .replicate_entities = usual.replicate_entities,
                                  .max_sounds = usual.max_sounds,
                                  .seed = usual.soundtrack.seed,
                                  .hearing_interval = usual.hearing_interval.count()};
  });
}

earshot_status earshot_server_create(const earshot_server_options* options,
                                     earshot_server** server) {
  return attempt([&] {
    earshot_server*& made = cleared(server, "server");
    const ReentryGuard reentry;
    const ServerOptions chosen = options_of(load(options, "options", earshot_server_init), reentry);
    return Server::create(chosen).map([&](Server created) {
      made = new earshot_server{std::move(created), chosen.mounts, chosen.on_problem, reentry};
    });
  });
}

void earshot_server_destroy(earshot_server* server) { delete server; }

bool earshot_server_is_playing(const earshot_server* server, earshot_sound sound) {
  return server != nullptr && server->object.is_playing(id_of(sound));
}

earshot_status earshot_server_update(earshot_server* server, earshot_time now) {
  return with(server, [&](Server& it) { it.update(Time{now}); });
}

earshot_status earshot_server_receive(earshot_server* server, earshot_id player,
                                      const uint8_t* bytes, size_t size, earshot_time now) {
  return with(server, [&](Server& it) {
    return it.receive(PlayerId{player}, items(bytes, size, "bytes"), Time{now});
  });
}

earshot_status earshot_server_set_paused(earshot_server* server, bool paused) {
  return with(server, [&](Server& it) { it.set_paused(paused); });
}

earshot_status earshot_server_set_time_scale(earshot_server* server, float scale) {
  return with(server, [&](Server& it) { it.set_time_scale(scale); });
}

earshot_status earshot_server_reload(earshot_server* server, const char* name) {
  return with(server, [&](Server& it) { return it.reload(name != nullptr ? name : ""); });
}

earshot_status earshot_server_bus(const earshot_server* server, const char* name, uint8_t* bus) {
  return with(server, [&](const Server& it) { return find_bus(it, name, bus); });
}

earshot_status earshot_server_save(earshot_server* server, earshot_time now, earshot_bytes* save) {
  return with(server, [&](Server& it) {
    earshot_bytes& made = cleared(save, "save");
    made = copy_for_caller(it.save(Time{now}));
  });
}

earshot_status earshot_server_restore(earshot_server* server, const uint8_t* save, size_t size,
                                      earshot_time now) {
  return with(server, [&](Server& it) { return it.restore(items(save, size, "save"), Time{now}); });
}

earshot_status earshot_server_add_player(earshot_server* server, earshot_id player,
                                         earshot_vec3 at) {
  return with(server, [&](Server& it) {
    if (player == EARSHOT_NONE) throw std::invalid_argument{"EARSHOT_NONE is not a player"};
    return it.add_player(PlayerId{player}, from_c(at));
  });
}

earshot_status earshot_server_remove_player(earshot_server* server, earshot_id player) {
  return with(server, [&](Server& it) { it.remove_player(PlayerId{player}); });
}

earshot_status earshot_server_place_player(earshot_server* server, earshot_id player,
                                           earshot_vec3 at) {
  return with(server, [&](Server& it) { it.place_player(PlayerId{player}, from_c(at)); });
}

earshot_status earshot_server_set_player_entity(earshot_server* server, earshot_id player,
                                                earshot_id entity) {
  return with(server,
              [&](Server& it) { it.set_player_entity(PlayerId{player}, maybe<EntityId>(entity)); });
}

earshot_status earshot_server_set_player_places(earshot_server* server, earshot_id player,
                                                const earshot_vec3* places, size_t count) {
  return with(server, [&](Server& it) {
    if (count == 0 || count > max_listeners)
      throw std::invalid_argument{"a player has from 1 to 4 places"};
    std::vector<Vec3> all;
    for (const earshot_vec3 at : items(places, count, "places")) all.push_back(from_c(at));
    it.set_player_places(PlayerId{player}, all);
  });
}

earshot_status earshot_server_set_player_entities(earshot_server* server, earshot_id player,
                                                  const earshot_id* entities, size_t count) {
  return with(server, [&](Server& it) {
    if (count > max_listeners) throw std::invalid_argument{"a player has at most 4 entities"};
    std::vector<EntityId> all;
    for (const earshot_id id : items(entities, count, "entities")) {
      if (id != EARSHOT_NONE) all.push_back(EntityId{id});
    }
    it.set_player_entities(PlayerId{player}, all);
  });
}

earshot_status earshot_server_set_environment(earshot_server* server, earshot_id player,
                                              earshot_environment environment) {
  return with(server, [&](Server& it) {
    it.set_environment(PlayerId{player},
                       {environment.level, environment.decay_seconds, environment.brightness,
                        environment.size_metres,
                        environment.cutoff == 0 ? Environment{}.cutoff : environment.cutoff});
  });
}

earshot_status earshot_server_set_snapshot(earshot_server* server, earshot_id player,
                                           const char* name, float amount, earshot_time fade) {
  return with(server, [&](Server& it) {
    return it.set_snapshot(PlayerId{player}, text(name, "name"), amount, Time{fade});
  });
}

earshot_status earshot_server_place_entity(earshot_server* server, earshot_id entity,
                                           earshot_vec3 at) {
  return with(server, [&](Server& it) { it.place_entity(EntityId{entity}, from_c(at)); });
}

earshot_status earshot_server_glide_entity(earshot_server* server, earshot_id entity,
                                           earshot_vec3 to, earshot_time duration) {
  return with(server,
              [&](Server& it) { it.glide_entity(EntityId{entity}, from_c(to), Time{duration}); });
}

earshot_status earshot_server_remove_entity(earshot_server* server, earshot_id entity) {
  return with(server, [&](Server& it) { it.remove_entity(EntityId{entity}); });
}

earshot_status earshot_server_set_owner(earshot_server* server, earshot_id entity,
                                        earshot_id player) {
  return with(server, [&](Server& it) { it.set_owner(EntityId{entity}, maybe<PlayerId>(player)); });
}

earshot_status earshot_server_precache(earshot_server* server, const char* name) {
  return with(server, [&](Server& it) { return it.precache(text(name, "name")); });
}

earshot_status earshot_server_unload(earshot_server* server, const char* name) {
  return with(server, [&](Server& it) {
    return it.index(text(name, "name")).map([&](SoundIndex index) { it.unload(index); });
  });
}

earshot_status earshot_server_set_length(earshot_server* server, const char* name,
                                         earshot_time length) {
  return with(server, [&](Server& it) { return it.set_length(text(name, "name"), Time{length}); });
}

earshot_status earshot_server_play(earshot_server* server, const char* name,
                                   const earshot_sound_options* options, earshot_sound* sound) {
  return with(server, [&](Server& it) {
    if (sound != nullptr) *sound = 0;
    auto played = it.play(text(name, "name"), from_c(options));
    if (played && sound != nullptr) *sound = to_c(*played);
    return played;
  });
}

earshot_status earshot_server_stop(earshot_server* server, earshot_sound sound, earshot_time fade) {
  return with(server, [&](Server& it) { it.stop(id_of(sound), Time{fade}); });
}

earshot_status earshot_server_stop_all(earshot_server* server, uint8_t bus, earshot_time fade) {
  return with(server, [&](Server& it) { it.stop_all(Bus{bus}, Time{fade}); });
}

earshot_status earshot_server_set_parameter(earshot_server* server, earshot_sound sound,
                                            const char* name, float value) {
  return with(server,
              [&](Server& it) { it.set_parameter(id_of(sound), text(name, "name"), value); });
}

earshot_status earshot_server_set_volume(earshot_server* server, earshot_sound sound,
                                         float volume) {
  return with(server, [&](Server& it) { it.set_volume(id_of(sound), volume); });
}

earshot_status earshot_server_set_pitch(earshot_server* server, earshot_sound sound, float pitch) {
  return with(server, [&](Server& it) { it.set_pitch(id_of(sound), pitch); });
}

earshot_status earshot_server_glide_volume(earshot_server* server, earshot_sound sound,
                                           float volume, earshot_time over) {
  return with(server, [&](Server& it) { it.set_volume(id_of(sound), volume, Time{over}); });
}

earshot_status earshot_server_glide_pitch(earshot_server* server, earshot_sound sound, float pitch,
                                          earshot_time over) {
  return with(server, [&](Server& it) { it.set_pitch(id_of(sound), pitch, Time{over}); });
}

earshot_status earshot_server_set_position(earshot_server* server, earshot_sound sound,
                                           earshot_vec3 at) {
  return with(server, [&](Server& it) { it.set_position(id_of(sound), from_c(at)); });
}

earshot_status earshot_server_jump_sound(earshot_server* server, earshot_sound sound,
                                         earshot_vec3 at) {
  return with(server, [&](Server& it) { it.jump_sound(id_of(sound), from_c(at)); });
}

earshot_status earshot_server_set_direction(earshot_server* server, earshot_sound sound,
                                            earshot_vec3 direction) {
  return with(server, [&](Server& it) { it.set_direction(id_of(sound), from_c(direction)); });
}

earshot_status earshot_server_cancel(earshot_server* server, earshot_id player, uint64_t key) {
  return with(server, [&](Server& it) { it.cancel({PlayerId{player}, PredictionKey{key}}); });
}

earshot_status earshot_server_allow_performing(earshot_server* server, earshot_id player,
                                               bool allowed) {
  return with(server,
              [&](Server& it) { it.performances().set_allowed(PlayerId{player}, allowed); });
}

earshot_status earshot_server_set_max_rate(earshot_server* server, earshot_id player,
                                           double bytes_per_second) {
  return with(server, [&](Server& it) { it.set_max_rate(PlayerId{player}, bytes_per_second); });
}

earshot_status earshot_server_set_instance(earshot_server* server, earshot_id player,
                                           uint64_t instance) {
  return with(server, [&](Server& it) { it.set_instance(PlayerId{player}, InstanceId{instance}); });
}

earshot_status earshot_server_set_entity_instance(earshot_server* server, earshot_id entity,
                                                  uint64_t instance) {
  return with(server, [&](Server& it) { it.set_instance(EntityId{entity}, InstanceId{instance}); });
}

earshot_status earshot_server_set_sound_instance(earshot_server* server, earshot_sound sound,
                                                 uint64_t instance) {
  return with(server, [&](Server& it) { it.set_instance(id_of(sound), InstanceId{instance}); });
}

earshot_status earshot_server_set_band(earshot_server* server, earshot_id player, uint64_t band) {
  return with(server,
              [&](Server& it) { it.performances().set_band(PlayerId{player}, BandId{band}); });
}

earshot_status earshot_server_start_band(earshot_server* server, uint64_t band) {
  return with(server, [&](Server& it) { it.performances().start_band(BandId{band}); });
}

earshot_status earshot_server_stop_performer(earshot_server* server, earshot_id player) {
  return with(server, [&](Server& it) { it.performances().stop(PlayerId{player}); });
}

earshot_status earshot_environment_named(const char* name, earshot_environment* environment) {
  return attempt([&] {
    for (const auto& [known, own] : environments::by_name) {
      if (known != text(name, "name")) continue;
      given(environment, "environment") = {own.level, own.decay_seconds, own.brightness,
                                           own.size_metres, own.cutoff};
      return;
    }
    throw std::invalid_argument{printable(name) + " is not an environment"};
  });
}

#include "values.hpp"

using namespace earshot;
using namespace earshot::c;

namespace {

MusicOptions options_of(const earshot_music_options& from) {
  MusicOptions made{.to = from_c(&from.to),
                    .first_track = from.first_track,
                    .offset = Time{from.offset},
                    .fade_in = Time{from.fade_in},
                    .loop_points = from.loop_points};
  if (choice(from.order, EARSHOT_ORDER_FIXED, "order") != EARSHOT_ORDER_USUAL)
    made.random = from.order == EARSHOT_ORDER_RANDOM;
  return made;
}

}  // namespace

earshot_status earshot_music_play(earshot_server* server, int kind, const char* const* tracks,
                                  size_t count, const earshot_music_options* options) {
  return with(server, [&](Server& it) {
    constexpr std::array commands{&Soundtrack::set_background, &Soundtrack::play,
                                  &Soundtrack::play_theme};
    return std::invoke(commands[choice(kind, EARSHOT_MUSIC_THEME, "kind")], it.soundtrack(),
                       playlist_of(tracks, count),
                       options != nullptr ? options_of(load(options, "options")) : MusicOptions{});
  });
}

earshot_status earshot_music_clear_background(earshot_server* server, const earshot_audience* to) {
  return with(server, [&](Server& it) { it.soundtrack().clear_background(from_c(to)); });
}

earshot_status earshot_music_end_theme(earshot_server* server, const earshot_audience* to) {
  return with(server, [&](Server& it) { it.soundtrack().end_theme(from_c(to)); });
}

earshot_status earshot_music_stop(earshot_server* server, bool fade, const earshot_audience* to) {
  return with(server, [&](Server& it) { it.soundtrack().stop(fade, from_c(to)); });
}

earshot_status earshot_music_resume(earshot_server* server, const earshot_audience* to) {
  return with(server, [&](Server& it) { it.soundtrack().resume(from_c(to)); });
}

earshot_status earshot_music_set_volume(earshot_server* server, bool of_theme, float volume,
                                        const earshot_audience* to) {
  return with(server, [&](Server& it) {
    std::invoke(of_theme ? &Soundtrack::set_theme_volume : &Soundtrack::set_volume, it.soundtrack(),
                volume, from_c(to));
  });
}

earshot_status earshot_music_seek(earshot_server* server, bool in_theme, earshot_time position,
                                  const earshot_audience* to) {
  return with(server, [&](Server& it) {
    std::invoke(in_theme ? &Soundtrack::seek_theme : &Soundtrack::seek, it.soundtrack(),
                Time{position}, from_c(to));
  });
}

earshot_status earshot_music_get_status_sized(earshot_server* server, earshot_id player,
                                              earshot_music_status* status) {
  return with(server, [&](Server& it) {
    store(status, "status", {});
    const auto known = it.soundtrack().status(PlayerId{player});
    if (!known) return;
    earshot_music_status made{.position = known->position.count(),
                              .is_theme = known->is_theme,
                              .stopped = known->stopped};
    known->track.copy(made.track, sizeof made.track - 1);
    store(status, "status", made);
  });
}

earshot_status earshot_music_forget(earshot_server* server, earshot_id player) {
  return with(server, [&](Server& it) { it.soundtrack().forget(PlayerId{player}); });
}

#include "earshot/song_file.hpp"
#include "values.hpp"

using namespace earshot;
using namespace earshot::c;

namespace {

using Shared = std::shared_ptr<const Song>;

std::size_t checked_track(const Song& song, std::size_t track) {
  if (track >= song.tracks.size()) throw std::invalid_argument{"the song has no such track"};
  return track;
}

/// Clients may be playing the old one, so it is never changed in place.
Result<void> edit(Shared& song, const std::function<void(Song&)>& change) {
  auto copy = std::make_shared<Song>(*song);
  change(*copy);
  return check_song(*copy).map([&] { song = std::move(copy); });
}

}  // namespace

earshot_status earshot_song_read(const uint8_t* bytes, size_t size, const char* name,
                                 const char* encoding, earshot_song** song) {
  return attempt([&] {
    earshot_song*& made = cleared(song, "song");
    std::string repairs;
    // Odd bytes need no message, because they show in the texts.
    SongReading reading{.on_problem = [&](const Error& problem) {
      if (problem.code != Errc::bad_text) repairs = problem.message;
    }};
    if (name != nullptr) reading.name = name;
    if (encoding != nullptr) reading.encoding = encoding;
    return read_song(items(bytes, size, "bytes"), reading).map([&](Song read) {
      earshot_song whole{.title = printable(read.title), .repairs = repairs};
      for (const Track& track : read.tracks) whole.names.push_back(printable(track.name));
      whole.object = std::make_shared<Song>(std::move(read));
      made = new earshot_song{std::move(whole)};
    });
  });
}

void earshot_song_destroy(earshot_song* song) { delete song; }

earshot_status earshot_song_get_info_sized(const earshot_song* song, earshot_song_info* info) {
  return with(song, [&](const Shared& it) {
    store(info, "info",
          {song->title.c_str(), it->length.count(), it->span().from.count(), it->span().to.count(),
           it->tracks.size(), it->note_count()});
  });
}

earshot_status earshot_song_get_repairs(const earshot_song* song, const char** message) {
  return with(song, [&](const Shared&) { given(message, "message") = song->repairs.c_str(); });
}

earshot_status earshot_song_get_track_sized(const earshot_song* song, size_t track,
                                            earshot_track_info* info) {
  return with(song, [&](const Shared& it) {
    const Track& own = it->tracks[checked_track(*it, track)];
    const TrackSettings& set = own.settings;
    store(info, "info",
          {song->names[track].c_str(),
           own.notes.size(),
           {set.muted, set.solo, set.accent, own.played_instrument(), set.transpose}});
  });
}

earshot_status earshot_song_write(const earshot_song* song, int format,
                                  void (*on_loss)(void* user, const char* what), void* user,
                                  earshot_bytes* bytes) {
  return with(song, [&](const Shared& it) {
    earshot_bytes& made = cleared(bytes, "bytes");
    return write_song(*it, choice(format, SongFormat::esong, "format"))
        .map([&](const SongBytes& written) {
          for (const std::string& loss : written.losses) {
            if (on_loss != nullptr) on_loss(user, loss.c_str());
          }
          made = copy_for_caller(written.bytes);
        });
  });
}

earshot_status earshot_song_set_track(earshot_song* song, size_t track,
                                      const earshot_track_settings* settings) {
  return with(song, [&](Shared& it) {
    const earshot_track_settings& from = given(settings, "settings");
    return edit(it, [&](Song& copy) {
      Track& own = copy.tracks[checked_track(copy, track)];
      own.settings = {from.muted, from.solo, from.accent, std::nullopt, from.transpose};
      if (from.instrument != own.instrument) own.settings.instrument = from.instrument;
    });
  });
}

earshot_status earshot_song_crop(earshot_song* song, double from_seconds, double to_seconds) {
  return with(song, [&](Shared& it) {
    return edit(it, [&](Song& copy) { copy.crop = {Seconds{from_seconds}, Seconds{to_seconds}}; });
  });
}

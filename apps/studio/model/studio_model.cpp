#include "studio/model/studio_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/quiet.hpp"
#include "common/song_files.hpp"
#include "earshot/replace_file.hpp"

namespace earshot::apps::studio {

StudioModel::StudioModel() {
  const auto path = PreferencesFile::path_for("earshot-studio");
  if (check(path)) {
    const std::filesystem::path file = std::filesystem::path{*path}.replace_filename("studio.json");
    const auto saved = Settings::read(file);
    // A settings file that cannot be read is not overwritten.
    if (check(saved)) std::tie(settings, settings_file_) = std::tie(*saved, file);
  }
  preferences = std::make_unique<PreferencesFile>(
      path.value_or(""),
      [this](const Preferences& now) { output.simulated().mix().set_preferences(now); },
      [this](const Error& problem) { message = {problem.message, true}; });
  (void)replace_client({});
  set_bank(std::string{settings.bank});
  output.set_device(settings.device);
}

StudioModel::~StudioModel() {
  world.reset();
  message = {};
  save_settings();
  if (message.is_problem) print_problem({Errc::unreadable, message.text});
}

void StudioModel::save_settings() {
  if (!settings_file_.empty()) check(settings.write(settings_file_));
}

void StudioModel::finish_take() {
  if (!std::exchange(is_recording, false)) return;
  Song played = client().live().finish_take();
  played.title = "Take";
  tell(played.tracks.empty() ? "No notes were played." : "Your take is in the Keyboard tab.");
  if (!played.tracks.empty()) take = std::move(played);
}

Result<void> StudioModel::replace_client(ClientOptions options) {
  finish_take();
  options.bank = bank_;
  options.on_problem = [this](const Error& problem) {
    const bool lacks_sounds =
        problem.code == Errc::not_found && world && !world->setup().address.empty();
    message = {
        problem.message + (lacks_sounds ? ". Leave, and choose the scene's folder as Sounds." : ""),
        true};
  };
  options.on_note = [this](const NoteEvent& event) { note(event); };
  return output.replace_client(options).map([this] {
    playing_.reset();
    sounding = {};
    keyboard_ = std::make_unique<Keyboard>(client().live());
    output.simulated().mix().set_preferences(preferences->current());
    if (has_live_instruments_) set_live_instruments();
  });
}

void StudioModel::set_bank(const std::string& path) {
  const auto bank = open_bank(path);
  if (!check(bank)) return;
  bank_ = *bank;
  settings.bank = path;
  check(replace_client({}));
}

void StudioModel::set_live_instruments() {
  has_live_instruments_ = true;
  for (int layer = 0; layer < 2; ++layer) {
    settings.keyboard.layers[layer].drums = settings.instruments[layer] >= first_drum_kit;
    client().live().set_instrument(layer, settings.instruments[layer]);
  }
}

void StudioModel::open_midi(const std::string& port) {
  midi.reset();
  midi_port.clear();
  client().live().release_all();
  if (port.empty()) return;
  const QuietStandardError quiet;
  auto opened = MidiInput::open(port);
  if (!check(opened)) return;
  midi = std::move(*opened);
  midi_port = port;
}

void StudioModel::note(const NoteEvent& event) {
  constexpr std::size_t most_waiting = 256;
  if (event.live && !event.performer) sounding[event.track][event.key] = event.on;
  if (event.on && event.song == SongId{} && performed.size() < most_waiting)
    performed.push_back(event);
}

void StudioModel::update() {
  keyboard_->setup = settings.keyboard;
  if (midi) midi->poll(client().live());
  if (!world) {
    output.update([](Packet, Delivery, Time) {});
  } else if (const auto updated = world->update(); !updated) {
    message = {updated.error().message, !world->has_ended()};
    world.reset();
  }
  SongPlayer songs = client().songs();
  if (!playing_) return;
  const std::optional<Seconds> position = songs.position(*playing_);
  cursor_ = std::min(position.value_or(document->song()->span().from), document->song()->span().to);
  if (!position) playing_.reset();
}

bool StudioModel::is_animating() {
  const ClientStats stats = client().stats();
  return playing_ || stats.mixer.mixed_voices > 0 || (document && document->is_costing());
}

Result<Song> StudioModel::read(const std::filesystem::path& file, const std::string& encoding) {
  unread_.clear();
  repair_.clear();
  read_non_utf8_names_ = encoding != "UTF-8";
  return read_song_file(file,
                        {.encoding = encoding,
                         .on_problem =
                             [this](const Error& problem) {
                               if (problem.code == Errc::bad_text)
                                 read_non_utf8_names_ = true;
                               else
                                 repair_ = problem.message + ".";
                             },
                         .on_loss = [this](std::string_view what) { unread_.emplace_back(what); }});
}

void StudioModel::adopt(Song song, const std::filesystem::path& file) {
  stop();
  document = std::make_unique<Document>(std::move(song), file);
  cursor_ = document->song()->span().from;
  source_ = file;
  has_non_utf8_names = !file.empty() && read_non_utf8_names_;
  std::string remarks = repair_;
  if (!unread_.empty()) {
    remarks += fmt::format("{}Earshot does not keep this file's {}.", repair_.empty() ? "" : " ",
                           fmt::join(unread_, ", "));
  }
  tell(file.empty() ? "" : remarks);
}

void StudioModel::tell_losses(std::string done, const std::vector<std::string>& losses) {
  tell(losses.empty() ? std::move(done)
                      : fmt::format("{} That format has lost: {}.", done, fmt::join(losses, ", ")));
}

bool StudioModel::write(const std::filesystem::path& file) {
  const auto format = song_format_named(file);
  if (std::error_code ignored;
      format != SongFormat::esong && std::filesystem::equivalent(file, source_, ignored)) {
    message = {
        "The song came from that file, which holds more than an export would. Choose another name.",
        true};
    return false;
  }
  const auto written =
      format ? write_song(*document->song(), *format)
             : fail(Errc::bad_argument, "the name must end in .esong, .mid, .mus, .muz or .txt");
  if (!check(written) || !check(replace_file(file, std::as_bytes(std::span{written->bytes}))))
    return false;
  if (format == SongFormat::esong) document->note_saved(file);
  tell_losses(
      fmt::format("{} {}.", format == SongFormat::esong ? "Saved" : "Exported", file.string()),
      written->losses);
  return true;
}

std::optional<std::string> StudioModel::musician_text() {
  const auto written = write_song(*document->song(), SongFormat::base64);
  if (!check(written)) return std::nullopt;
  tell_losses("Copied: paste it into Musician.", written->losses);
  return std::string{written->bytes.begin(), written->bytes.end()};
}

void StudioModel::follow_edits(bool is_settled) {
  if (!document) return;
  const Arrangement& edits = document->arrangement;
  SongPlayer songs = client().songs();
  for (std::size_t track = 0; track < edits.tracks.size() && playing_; ++track)
    songs.set_track(*playing_, track, edits.tracks[track]);
  const bool is_recropped = edits.crop != document->song()->crop;
  if (is_settled && document->commit_edit() && is_recropped) seek(cursor_);
}

void StudioModel::stop() {
  if (const auto song = std::exchange(playing_, std::nullopt)) client().songs().stop(*song);
}

void StudioModel::play_or_pause() {
  if (playing_ || !document || is_performing()) return stop();
  if (cursor_ >= document->song()->span().to) cursor_ = document->song()->span().from;
  const auto started = client().songs().play(document->song(), {.from = cursor_});
  if (check(started)) playing_ = *started;
}

void StudioModel::seek(Seconds position) {
  const Crop span = document->song()->span();
  cursor_ = std::clamp(position, span.from, span.to);
  if (!playing_) return;
  stop();
  play_or_pause();
}

float StudioModel::level(std::size_t track) {
  const SongPlayer songs = client().songs();
  return playing_ ? songs.level(*playing_, track) : 0;
}

void StudioModel::enter(World::Setup setup) {
  world.reset();
  message = {};
  world = std::make_unique<World>(
      std::move(setup), output,
      World::Hooks{[this](const Error& problem) { message = {problem.message, true}; },
                   [this](ClientOptions options) { return replace_client(std::move(options)); }});
}

void StudioModel::perform(bool with_band) {
  stop();
  Performer performer = client().performer();
  performed_title = document->title();
  check(with_band ? performer.get_ready(document->song()) : performer.play(document->song()));
}

}  // namespace earshot::apps::studio

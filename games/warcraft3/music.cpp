#include "music.hpp"

#include <fmt/format.h>

#include "handles.hpp"

namespace earshot::warcraft3 {
namespace {

using namespace std::chrono_literals;
using enum MusicCommand::Kind;

/// A file that cannot be played keeps its place, so that indices still count it.
Playlist tracks_for(Game& game, const std::string& text, Race race) {
  Playlist tracks = game.data.playlist(text, race);
  if (tracks.empty() && !trimmed(text).empty() && !game.data.skin(race, trimmed(text))) {
    game.files.report(
        fail(Errc::not_found, fmt::format("{}: no skin has this music; mount the game's data, "
                                          "with UI/war3skins.txt",
                                          text))
            .value());
  }
  std::erase_if(tracks, [&](std::string& track) {
    if (const auto name = AssetName::parse(track); !name) {
      game.files.report(name.error());
      return true;
    }
    // Clients say what they could not play, as they come to it.
    if (const auto& file = game.files.find(track)) track = file->name;
    return false;
  });
  return tracks;
}

Result<void> carry_out(Game& game, PlayerId player, Race race, const MusicCommand& command) {
  Soundtrack music = game.server.soundtrack();
  const Audience to = Audience::only(player);
  const Playlist tracks = tracks_for(game, command.text, race);
  const MusicOptions options{.to = to,
                             .random = command.flag,
                             .first_track = command.index,
                             .offset = command.position_ms * 1ms,
                             .fade_in = command.fade_in_ms * 1ms};
  if (!tracks.empty()) {
    return command.kind == background ? music.set_background(tracks, options)
           : command.kind == play     ? music.play(tracks, options)
                                      : music.play_theme(tracks, options);
  }
  if (command.kind == background || command.kind == clear) music.clear_background(to);
  if (command.kind == seek) music.seek(options.offset, to);
  if (command.kind == seek_theme) music.seek_theme(options.offset, to);
  if (command.kind == end_theme) music.end_theme(to);
  if (command.kind == stop) music.stop(command.flag, to);
  if (command.kind == resume) music.resume(to);
  return {};
}

void send(Game& game, PlayerId player, Race race, const MusicCommand& command) {
  if (const auto done = carry_out(game, player, race, command); !done)
    game.files.report(done.error());
}

bool supersedes(MusicCommand::Kind later, MusicCommand::Kind earlier) {
  return later == earlier || (later == clear && earlier == background) ||
         (later == play && earlier == seek) || (later == resume && earlier == stop) ||
         ((later == theme || later == end_theme) && (earlier == theme || earlier == seek_theme));
}

void remember(State& state, MusicCommand command) {
  command.given = state.clock;
  // A new background does not end a stop, so it must not be replayed after one.
  const auto before = std::ranges::find(state.music, background, &MusicCommand::kind);
  if (command.kind == background && before != state.music.end()) {
    *before = std::move(command);
    return;
  }
  std::erase_if(state.music, [&](const auto& each) { return supersedes(command.kind, each.kind); });
  state.music.push_back(std::move(command));
}

/// Where a list or a theme has got to for everyone else. Empty once it is over.
std::optional<int> position_of(Game& game, const MusicCommand& command, Race race) {
  Time position = command.position_ms * 1ms;
  Time since = command.given;
  Time until = game.state.clock;
  for (const MusicCommand& later :
       std::span{game.state.music}.subspan(&command - game.state.music.data())) {
    if (later.kind == (command.kind == play ? seek : seek_theme))
      std::tie(position, since) = std::pair{later.position_ms * 1ms, later.given};
    if (later.kind == stop) until = later.given;
  }
  position += std::max(until - since, Time{0});
  Time length{0};
  for (const std::string& track : tracks_for(game, command.text, race)) {
    const auto& file = game.files.find(track);
    if (file && (command.kind == play || length == Time{0})) length += file->length;
  }
  return position < length || until == command.given ? std::optional{milliseconds_in(position)}
                                                     : std::nullopt;
}

}  // namespace

void command_music(const NativeCall& call, const MusicCommand& command) {
  Game& game = call.game;
  if (!call.scope) remember(game.state, command);
  game.for_each_listener(call.scope, [&](PlayerId id, const Listener& listener) {
    send(game, id, listener.race, command);
  });
}

void catch_up_music(Game& game, PlayerId player, Listener& listener) {
  apply_mix(game, player, listener);
  for (const MusicCommand& command : game.state.music) {
    if (command.kind == seek || command.kind == seek_theme) continue;
    const bool ends = command.kind == play || command.kind == theme;
    const std::optional<int> position = ends ? position_of(game, command, listener.race) : 0;
    MusicCommand late = command;
    late.position_ms = position.value_or(0);
    if (position) send(game, player, listener.race, late);
  }
}

void apply_mix(Game& game, PlayerId player, Listener& listener) {
  Ear{game, player, listener}.remix();
  const float gain = music_gain(listener.mix) / full_volume;
  Soundtrack music = game.server.soundtrack();
  music.set_volume(gain * static_cast<float>(listener.mix.music_volume), Audience::only(player));
  music.set_theme_volume(gain * static_cast<float>(listener.mix.theme_volume),
                         Audience::only(player));
}

void change_mix(const NativeCall& call, const std::function<void(Mix&)>& edit) {
  if (!call.scope) edit(call.game.state.mix);
  call.game.for_each_listener(call.scope, [&](PlayerId id, Listener& listener) {
    const Mix before = listener.mix;
    edit(listener.mix);
    const Mix& after = listener.mix;
    if (music_gain(before) == music_gain(after) && before.music_volume == after.music_volume &&
        before.theme_volume == after.theme_volume) {
      Ear{call.game, id, listener}.remix();
    } else {
      apply_mix(call.game, id, listener);
    }
  });
}

Environment environment_named(std::string_view name) {
  if (same(name, "lake")) return {0.25F, 1.5F, 0.3F, 45};
  if (same(name, "psychotic")) return {0.8F, 7.5F, 0.9F, 4};
  if (same(name, "Dungeon")) return environments::cave;
  for (const auto& [known, environment] : environments::by_name) {
    if (same(name, known)) return environment;
  }
  return environments::none;
}

void set_ambience(const NativeCall& call, bool by_day, std::string_view label) {
  constexpr int fade_rate = 20;
  Game& game = call.game;
  ScriptSound sound = handles::from_row(game.data.midi_sound(label), {});
  sound.fade_in_rate = sound.fade_out_rate = fade_rate;
  sound.common.settings.parameters.flags = looping;
  const SoundHandle made = handles::create(game, std::move(sound), false);
  const std::size_t slot = by_day ? 0 : 1;
  std::set<SoundHandle> replaced;
  change_mix(call, [&](Mix& mix) { replaced.insert(std::exchange(mix.ambience[slot], made)); });
  replaced.insert(made);

  std::set<SoundHandle> kept{game.state.mix.ambience[slot]};
  for (const auto& [id, listener] : game.state.listeners) kept.insert(listener.mix.ambience[slot]);
  for (const SoundHandle old : replaced) {
    handles::stop(call, old, true);
    if (!kept.contains(old)) handles::kill_when_done({game, {}}, old);
  }
  follow_time_of_day(game);
}

void follow_time_of_day(Game& game) {
  const std::size_t due = game.state.is_day ? 0 : 1;
  for (const auto& [id, listener] : game.state.listeners) {
    handles::stop({game, id}, listener.mix.ambience[1 - due], true);
    handles::start({game, id}, listener.mix.ambience[due], true);
  }
}

}  // namespace earshot::warcraft3

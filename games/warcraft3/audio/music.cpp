#include "warcraft3/audio/music.hpp"

#include <fmt/format.h>

#include "warcraft3/audio/mix.hpp"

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
  const bool has_tracks =
      command.kind == background || command.kind == play || command.kind == theme;
  const Playlist tracks = has_tracks ? tracks_for(game, command.text, race) : Playlist{};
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

/// Time during which the music was stopped does not count toward its position.
void discount_stop(State& state) {
  const auto held = std::ranges::find(state.music, stop, &MusicCommand::kind);
  if (held == state.music.end()) return;
  for (auto each = state.music.begin(); each != state.music.end(); ++each) {
    if (each < held) each->given += state.clock - held->given;
    if (each > held && (each->kind == seek || each->kind == seek_theme)) each->given = state.clock;
  }
}

void remember(State& state, MusicCommand command) {
  command.given = state.clock;
  // A new background does not end a stop, so it must not be replayed after one.
  const auto before = std::ranges::find(state.music, background, &MusicCommand::kind);
  if (command.kind == background && before != state.music.end()) {
    *before = std::move(command);
    return;
  }
  if (command.kind == resume || command.kind == stop) discount_stop(state);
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
  game.server.soundtrack().resume(Audience::only(player));  // They may have been removed before.
  for (const MusicCommand& command : game.state.music) {
    if (command.kind == seek || command.kind == seek_theme) continue;
    const bool ends = command.kind == play || command.kind == theme;
    const std::optional<int> position = ends ? position_of(game, command, listener.race) : 0;
    MusicCommand late = command;
    late.position_ms = position.value_or(0);
    if (position) send(game, player, listener.race, late);
  }
}

void withdraw_music(Game& game, PlayerId player) {
  Soundtrack music = game.server.soundtrack();
  const Audience to = Audience::only(player);
  music.end_theme(to);
  music.clear_background(to);
  music.stop(false, to);
  music.forget(player);
}

}  // namespace earshot::warcraft3

#include "warcraft3/audio/music.hpp"

#include <fmt/format.h>

#include "warcraft3/audio/mix.hpp"
#include "warcraft3/data/named_files.hpp"

namespace earshot::warcraft3 {
namespace {

using namespace std::chrono_literals;
using enum MusicCommand::Kind;

/// A file that cannot be played keeps its place, so that indices still count it.
Playlist tracks_for(Game& game, const MusicCommand& command, Race race) {
  const std::string& text = command.text;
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
    // To measure long tracks would hold up the tick. Clients say what they could not play.
    track = game.files.mounted_name(track);
    game.files.read_ahead(track);  // A late joiner needs the lengths.
    return false;
  });
  if (!command.plays_one_track || tracks.empty()) return tracks;
  const auto index = static_cast<std::size_t>(std::max(command.index, 0));
  const std::size_t first = command.flag ? index : std::min(index, tracks.size() - 1);
  for (std::size_t skipped = 0; skipped < tracks.size(); ++skipped) {
    const std::string& track = tracks[(first + skipped) % tracks.size()];
    if (game.files.find(track)) return {track};
  }
  return {};
}

Result<void> carry_out(Game& game, PlayerId player, Race race, const MusicCommand& command) {
  Soundtrack music = game.server.soundtrack();
  const Audience to = Audience::only(player);
  const bool has_tracks =
      command.kind == background || command.kind == play || command.kind == theme;
  const Playlist tracks = has_tracks ? tracks_for(game, command, race) : Playlist{};
  const MusicOptions options{.to = to,
                             .random = command.flag,
                             .first_track = command.index,
                             .offset = command.position_ms * 1ms,
                             .fade_in = command.fade_in_ms * 1ms};
  if (!tracks.empty()) {
    if (command.kind == background) return music.set_background(tracks, options);
    if (command.kind == theme) return music.play_theme(tracks, options);
    return music.play(tracks, options).map([&] { music.end_theme(to); });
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
         ((later == theme || later == end_theme || later == play) &&
          (earlier == theme || earlier == seek_theme));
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
  for (const std::string& track : tracks_for(game, command, race)) {
    const auto& file = game.files.find(track);
    if (file && (command.kind == play || length == Time{0})) length += file->length;
  }
  return position < length || until == command.given ? std::optional{milliseconds_in(position)}
                                                     : std::nullopt;
}

/// Whether a player who was added now would hear no music.
bool is_silent(Game& game) {
  return std::ranges::none_of(game.state.music, [&](const MusicCommand& command) {
    return command.kind == background || ((command.kind == play || command.kind == theme) &&
                                          position_of(game, command, Race::human));
  });
}

/// Returns the command, with any others that make the soundtrack do as the game does. `pick` is the
/// first track of a random list, should that be needed.
std::vector<MusicCommand> in_full(const MusicCommand& command, Mix& mix, Time now, bool was_silent,
                                  int pick) {
  std::vector<MusicCommand> all;
  const bool is_first = std::exchange(mix.music_commanded, now) != now;
  const std::optional<MusicCommand> opening = std::exchange(mix.opening, std::nullopt);
  if (command.kind == background && is_first && was_silent) mix.opening = command;
  // The soundtrack waits only for a track that has begun, and the game for one that was chosen.
  if (opening && !is_first && (command.kind == background || command.kind == clear)) {
    all.push_back({.kind = play,
                   .text = opening->text,
                   .flag = opening->flag,
                   .index = opening->flag ? pick : opening->index,
                   .plays_one_track = true});
  }
  all.push_back(command);
  if (command.kind == theme && mix.has_faded_music) all.push_back({resume});
  if (command.kind == stop || command.kind == resume || command.kind == play ||
      command.kind == theme)
    mix.has_faded_music = command.kind == stop && command.flag;
  return all;
}

}  // namespace

void command_music(const NativeCall& call, MusicCommand command) {
  Game& game = call.game;
  command.text = mountable_name(command.text);
  const Time now = game.state.real_clock;
  const bool is_background = command.kind == background;
  const int pick = is_background || command.kind == clear ? game.dice.draw(INT32_MAX) : 0;
  if (!call.scope) {
    const bool was_silent = is_background && is_silent(game);
    for (const MusicCommand& each : in_full(command, game.state.mix, now, was_silent, pick))
      remember(game.state, each);
  }
  game.for_each_listener(call.scope, [&](PlayerId id, Listener& listener) {
    const bool was_silent = is_background && !game.server.soundtrack().status(id);
    for (const MusicCommand& each : in_full(command, listener.mix, now, was_silent, pick))
      send(game, id, listener.race, each);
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

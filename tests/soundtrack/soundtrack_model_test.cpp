// Random commands, track ends, disconnects and saves, against a small model of the rules.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <deque>

#include "support/game.hpp"

namespace earshot::test {
namespace {

// Time goes in steps. Each step of each track is a level of its own, which names both.
constexpr int rate = 8000;
constexpr Time step = 500ms;
constexpr int steps_per_track = 3, playable = 4;

struct Model {
  using Tracks = std::deque<int>;
  struct Playing {
    Tracks queue;  // The first is the track that is playing.
    bool repeats = false;
    int position = 0;
    bool stopped = false, heard = false, replaced = false;
  };

  Tracks background;
  std::optional<Playing> music, theme;

  void start_background(bool stopped = false) {
    music =
        background.empty() ? std::nullopt : std::optional{Playing{background, true, 0, stopped}};
  }
  void set_background(const Tracks& tracks) {
    background = tracks;
    if (!music || (music->repeats && !music->heard))
      start_background(music && music->stopped);
    else
      music->replaced = music->repeats;
  }
  void set_stopped(bool stopped) {
    if (music) music->stopped = stopped;
    if (theme) theme->stopped = stopped;
  }

  /// Plays one step, and returns its level.
  int play() {
    std::optional<Playing>& current = theme ? theme : music;
    if (!current || current->stopped) return 0;
    Playing& now = *current;
    now.heard = true;
    const int level = 1 + now.queue.front() * steps_per_track + now.position;
    if (++now.position < steps_per_track) return level;
    now.position = 0;
    if (now.repeats) now.queue.push_back(now.queue.front());
    now.queue.pop_front();
    if (theme)
      theme.reset();
    else if (now.queue.empty() || now.replaced)
      start_background();
    if (music && !music->stopped) music->heard = true;
    return level;
  }
};

int any(int limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit)); }

/// One to three playable tracks, with missing ones among them.
std::pair<Playlist, Model::Tracks> any_list() {
  std::pair<Playlist, Model::Tracks> list;
  for (int count = 1 + any(3); count > 0; --count) {
    if (any(4) == 0) list.first.emplace_back("missing");
    list.first.push_back(std::to_string(list.second.emplace_back(any(playable))));
  }
  return list;
}

void order_anything(Soundtrack music, Model& model) {
  const auto [names, tracks] = any_list();
  switch (any(14)) {
    case 0:
    case 1:
      RC_ASSERT(music.set_background(names).has_value());
      model.set_background(tracks);
      break;
    case 2:
      music.clear_background();
      model.set_background({});
      break;
    case 3:
      RC_ASSERT(music.play(names).has_value());
      model.music = {tracks};
      if (model.theme && model.theme->stopped) model.theme.reset();
      break;
    case 4:
      RC_ASSERT(music.play_theme(names).has_value());
      model.theme = {tracks};
      break;
    case 5:
      music.end_theme();
      model.theme.reset();
      break;
    case 6:
      music.stop();
      model.set_stopped(true);
      break;
    case 7:
    case 8:
      music.resume();
      model.set_stopped(false);
      break;
    case 9: {
      const int position = any(steps_per_track);
      music.seek(position * step);
      if (model.music) model.music->position = position;
      break;
    }
    default:
      break;
  }
}

RC_GTEST_PROP(SoundtrackModel, WhatIsHeardIsWhatTheRulesSay, ()) {
  Game game{{.soundtrack = {.random_backgrounds = false}}};
  for (int track = 0; track < playable; ++track) {
    Signal samples;
    for (int part = 1; part <= steps_per_track; ++part) {
      samples.resize(samples.size() + rate / 2,
                     static_cast<float>(track * steps_per_track + part) / 16);
    }
    samples.resize(samples.size() - 8);  // So that it ends before the next command, not with it.
    game.files->add(std::to_string(track), float_wav(samples, rate));
  }
  Player& ann = game.join({.client = {.rate = rate, .buffer = 120ms, .loading = Loading::in_step}});
  ann.block = 64;
  Model model;
  std::optional<std::pair<std::vector<std::uint8_t>, Model>> saved;

  for (int round = 0; round < 40; ++round) {
    const int chance = any(12);
    if (chance == 0) saved = {game.server->save(game.now()), model};
    if (chance == 1 && saved) {
      RC_ASSERT(game.server->restore(saved->first, game.now()).has_value());
      model = saved->second;
    }
    if (chance == 2) {
      // Stopping first lets the player hear up to the step's end, which keeps the model in steps.
      const std::optional<Model::Playing>& current = model.theme ? model.theme : model.music;
      const bool was_stopped = !current || current->stopped;
      game.server->soundtrack().stop();
      model.set_stopped(true);
      game.wait(step);
      game.server->remove_player(ann.id);
      if (!was_stopped) game.server->soundtrack().resume();
      model.set_stopped(was_stopped);
      order_anything(game.server->soundtrack(), model);
      game.wait(step);
      game.reconnect(ann);
    }
    // A track may have ended just before the save, and only the client can find that out.
    if (chance != 1) order_anything(game.server->soundtrack(), model);
    const Time began = game.now();
    game.wait(step);
    const int expected = model.play();
    RC_LOG() << "round " << round << ": " << expected << '\n';
    RC_ASSERT(std::lround(ann.left(began + 250ms, began + 251ms)[0] * 16) == expected);
  }
}

}  // namespace
}  // namespace earshot::test

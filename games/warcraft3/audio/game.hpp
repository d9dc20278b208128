#pragma once

#include <random>

#include "warcraft3/audio/state.hpp"
#include "warcraft3/data/sound_files.hpp"

namespace earshot::warcraft3 {

/// Whom a script's call is for. Empty: everyone.
using Scope = std::optional<PlayerId>;

/// What the parts of `Audio` share.
struct Game {
  Game(Server& own, Data tables, AudioOptions chosen)
      : server{own},
        data{std::move(tables)},
        options{std::move(chosen)},
        files{data.mounts(), options.on_problem},
        random{options.seed} {}

  /// From 0 to `count - 1`.
  [[nodiscard]] int draw(std::size_t count) {
    return static_cast<int>(random() % std::max<std::size_t>(count, 1));
  }
  /// From -1 to 1.
  [[nodiscard]] float draw_detune() { return static_cast<float>(draw(2001)) / 1000 - 1; }

  template <class Visit>
  void for_each_listener(Scope scope, const Visit& visit) {
    for (auto& [id, listener] : state.listeners) {
      if (id == scope.value_or(id)) visit(id, listener);
    }
  }

  Server& server;
  Data data;
  AudioOptions options;
  SoundFiles files;
  std::mt19937_64 random;
  State state;
};

struct NativeCall {
  Game& game;
  Scope scope;
};

}  // namespace earshot::warcraft3

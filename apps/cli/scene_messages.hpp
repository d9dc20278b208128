#pragma once

// What `serve` tells `join` beside Earshot's packets. A real game's own netcode would carry this.

#include <variant>

#include "scene/stage.hpp"

namespace earshot::cli {

struct Welcome {
  PlaybackRules rules;
  bool is_guest = false;  ///< The scene has no player of that name.
  bool uses_warcraft = false;
};
struct SceneEnd {
  Time time{0};
};
using SceneMessage =
    std::variant<Welcome, Pose, SceneEnd, SongOrder, StopOrder, NoteOrder, MuteOrder>;

[[nodiscard]] std::string write_message(const SceneMessage& message);
[[nodiscard]] Result<SceneMessage> read_message(std::string_view text);

}  // namespace earshot::cli

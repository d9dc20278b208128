#pragma once

#include "scene/input.hpp"

namespace earshot::apps {

/// Opens a Lua scene, a Warcraft III map or an audio file, by the input's extension.
[[nodiscard]] Result<Input> open_input(const SceneOptions& options);

/// A Warcraft III map, as a scene that plays its start-up music.
[[nodiscard]] Result<Input> open_map(const SceneOptions& options);
/// Inspects the input as a map, with the mounts as its game data.
[[nodiscard]] Result<warcraft3::MapReport> inspect_map(const SceneOptions& options);

}  // namespace earshot::apps

#pragma once

#include <filesystem>

#include "scene/stage.hpp"

namespace earshot::apps {

/// Compiles a scene file into a script for `stage`.
[[nodiscard]] Result<std::unique_ptr<Script>> load_scene(Stage& stage,
                                                         const std::filesystem::path& path,
                                                         std::uint64_t seed);

}  // namespace earshot::apps

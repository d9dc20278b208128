#pragma once

#include "server/soundtracks.hpp"
#include "server/world_effects.hpp"

namespace earshot {

/// What a save holds. Its times count from the moment of saving.
struct Save {
  std::vector<std::string> names;  ///< An effect's index is into these.
  WorldEffects::Snapshot world;
  Soundtracks::Snapshot soundtracks;
};

[[nodiscard]] std::vector<std::uint8_t> write_save(const Save& save);
[[nodiscard]] Result<Save> read_save(std::span<const std::uint8_t> bytes);

}  // namespace earshot

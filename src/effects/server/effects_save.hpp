#pragma once

#include "core/archive.hpp"
#include "effects/server/effect_store.hpp"
#include "effects/server/sound_table.hpp"

namespace earshot {

/// The effects' part of a save. Its times count from the moment of saving.
struct EffectsSave {
  std::vector<std::string> names{};  ///< Each effect's sound index refers to this list.
  EffectStore::Snapshot store;
  std::uint32_t definitions = 0;  ///< The digest of those that the effects were made from.
  std::vector<std::pair<std::string, DrawSequence>> draws{};  ///< By name.
};

void write_save(ArchiveWriter& archive, const EffectsSave& save, std::uint32_t version);
/// Returns false if the bytes hold values that no valid save could hold.
[[nodiscard]] bool read_save(ArchiveReader& archive, EffectsSave& save, std::uint32_t version);

}  // namespace earshot

#pragma once

#include "core/archive.hpp"
#include "soundtrack/server/soundtracks.hpp"

namespace earshot {

void write_save(ArchiveWriter& archive, const Soundtracks::Snapshot& save);
/// Returns false if the bytes hold values that no valid save could hold.
[[nodiscard]] bool read_save(ArchiveReader& archive, Soundtracks::Snapshot& save);

}  // namespace earshot

#pragma once

#include "earshot/definitions.hpp"

namespace earshot::apps {

/// What decides when a client's own sound ends.
struct SoundFacts {
  std::optional<Time> length{};  ///< Empty for a loop. For a defined sound, it is its longest draw.
  std::vector<Bus> buses{};      ///< Its bus, and all the buses above that.
  bool is_in_world = true;
};

/// Returns a scene's own buses and snapshots together with those of its definitions.
[[nodiscard]] MixSetup with_defined(MixSetup own, const Definitions& definitions);

/// `length_of` gives the length of a file.
[[nodiscard]] SoundFacts facts_of(const AssetName& name, const SoundOptions& options,
                                  const Definitions& definitions, const MixSetup& mix,
                                  const std::function<Time(const AssetName&)>& length_of);

}  // namespace earshot::apps

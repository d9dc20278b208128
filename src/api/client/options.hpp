#pragma once

#include "earshot/client.hpp"
#include "earshot/definitions.hpp"
#include "mixer/mixer.hpp"

namespace earshot {

[[nodiscard]] inline bool is_known(Speakers speakers) { return speakers <= Speakers::surround_7_1; }
/// Fails with the first option that is out of range. `bus_tree` checks the mix.
[[nodiscard]] Result<void> check(const ClientOptions& options);

[[nodiscard]] MixerOptions mixer_options(const ClientOptions& options);
/// Empty definitions, if the options name no file.
[[nodiscard]] Result<Definitions> load_definitions(const ClientOptions& options);
[[nodiscard]] Result<BusTree> bus_tree(const ClientOptions& options,
                                       const Definitions& definitions);

}  // namespace earshot

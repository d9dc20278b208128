#pragma once

#include "earshot/client.hpp"
#include "values.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the C API's name.
struct earshot_client {
  earshot::Client object;
  earshot::c::ReentryGuard reentry;
};

namespace earshot::c {

[[nodiscard]] Speakers speakers_of(int speakers);
[[nodiscard]] std::shared_ptr<const Hrtf> from_c(const earshot_hrtf* hrtf);
[[nodiscard]] MixSetup from_c(const earshot_mix_setup* mix);
void add_sound_callbacks(const earshot_client_options& from, ClientOptions& to);

}  // namespace earshot::c

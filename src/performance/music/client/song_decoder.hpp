#pragma once

#include "assets/codecs/synthesizer.hpp"
#include "earshot/client.hpp"

namespace earshot {

/// Song files, for a client with these options. The host's own decoder is offered each file first.
[[nodiscard]] SynthesizedFormats song_formats(const ClientOptions& options);

}  // namespace earshot

#pragma once

// Turns a font's zones into the layers of a note, as the SoundFont 2.04 specification says.

#include "performance/instruments/bank.hpp"

namespace earshot::font {

[[nodiscard]] Patch patch_of(const Font& font, const Strike& strike);
[[nodiscard]] Tone tone_of(const Font& font, const Layer& layer, const Controls& controls,
                           Seconds time);

}  // namespace earshot::font

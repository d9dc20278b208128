#pragma once

#include <filesystem>

namespace earshot::test {

// From Debian's fluid-soundfont-gm and musescore-general-soundfont.
inline const std::filesystem::path fluid_r3 = "/usr/share/sounds/sf2/FluidR3_GM.sf2";
inline const std::filesystem::path musescore_general =
    "/usr/share/sounds/sf3/MuseScore_General_Full.sf3";

}  // namespace earshot::test

#pragma once

#include "earshot/bank.hpp"
#include "support/font_files.hpp"
#include "support/memory_files.hpp"

namespace earshot::test {

/// A SoundFont whose every program is a sine at its key's pitch. The breath controller lowers it by
/// up to an octave, and a key's aftertouch raises it by as much. Variation 8 is a fifth higher.
inline const Bank& tone_font() {
  static const Bank bank = [] {
    using font::Generator;
    constexpr int breath = 0x82, key_aftertouch = 10;
    const auto files = std::make_shared<MemoryFiles>();
    files->add(
        "tone.sf2",
        sf2({.samples = {{.frames = sine(440, 0.2), .root_key = 69, .loop_end = 4800}},
             .instruments = {{{.generators = {loops_always},
                               .modulators = {{breath, Generator::fine_tune, -1200},
                                              {key_aftertouch, Generator::fine_tune, 1200}}}}},
             .presets = {{},
                         {.bank = 8, .zones = {{.generators = {{Generator::coarse_tune, 7}}}}}}}));
    return Bank::open(mounts_of(files), "tone.sf2").value();
  }();
  return bank;
}

}  // namespace earshot::test

#pragma once

#include "performance/instruments/bank.hpp"

namespace earshot {

/// Makes a held note go on for ever: at `end` it restarts from a little after its attack, under a
/// crossfade that is written into the samples. A note that has died away by then is left as it is.
void add_sustain_loop(NoteRecording& note, Seconds end, Seconds crossfade);

}  // namespace earshot

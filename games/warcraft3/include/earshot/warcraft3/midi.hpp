#pragma once

#include "earshot/bank.hpp"
#include "earshot/decoder.hpp"

namespace earshot::warcraft3 {

/// For `ClientOptions::other_formats`: it plays the game's MIDI ambience, on the bank that the
/// table names for it, or on `fallback` if that is not mounted. A bank is copied to a temporary
/// file while it plays. Link `Earshot::warcraft3_midi`. Any thread.
[[nodiscard]] DecoderFactory midi_decoder(const Mounts& mounts, const Bank& fallback = {});

}  // namespace earshot::warcraft3

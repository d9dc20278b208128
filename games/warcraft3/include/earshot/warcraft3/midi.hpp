#pragma once

#include "earshot/bank.hpp"
#include "earshot/decoder.hpp"

namespace earshot::warcraft3 {

/// Returns a decoder factory for `ClientOptions::other_formats` that plays the game's MIDI
/// ambience. It uses the bank that the MIDI sound table names for the file, or `fallback` if that
/// bank is not mounted. A bank is copied to a temporary file while it plays. Link
/// `Earshot::warcraft3_midi`. Any thread may call it.
[[nodiscard]] DecoderFactory midi_decoder(const Mounts& mounts, const Bank& fallback = {});

}  // namespace earshot::warcraft3

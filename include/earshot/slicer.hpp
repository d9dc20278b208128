#pragma once

// Makes a bank from recordings. Render the song from `slicer_template` with any instrument, and
// then cut that recording, the master, into one sample for each key with `slice_master`. Any thread
// may call these functions.

#include <functional>
#include <string>
#include <vector>

#include "earshot/files.hpp"
#include "earshot/song.hpp"

namespace earshot {

/// A master has one slot of `slot_length` for each key from C0 to C8.
inline constexpr int first_slot_key = 12, last_slot_key = 108;
inline constexpr Time slot_length = std::chrono::seconds{6};

/// Returns a song with one note in each slot. Each note is held for five seconds, so that its
/// release ends inside the slot.
[[nodiscard]] Song slicer_template(Instrument instrument = 0);

/// The kind of an instrument, which decides the level of its slices.
enum class SlicePreset : std::uint8_t {
  plucked,     ///< Normalised to a peak of -10 dB.
  continuous,  ///< Normalised to -20 dB RMS. Long notes loop.
  drums,       ///< Normalised to a peak of -4 dB.
};

/// The audio of one key, cut from a master.
struct Slice {
  int key = 0;
  int rate = 0;                ///< In Hz.
  int channels = 0;            ///< 1 or 2.
  std::vector<float> samples;  ///< Interleaved.
};

/// Calls `take` with each slot of the master, normalised to the preset's level. Slots that peak at
/// -50 dB or less are skipped. It stops at the first failure of reading or of `take`, and returns
/// that failure. `name` is used only in messages.
[[nodiscard]] Result<void> slice_master(std::unique_ptr<File> master, const std::string& name,
                                        SlicePreset preset,
                                        const std::function<Result<void>(const Slice&)>& take);

/// The name of the manifest file in a bank's folder.
inline constexpr std::string_view manifest_name = "bank.json";

/// An instrument's entry in a bank's manifest, for `add_to_manifest`.
struct SlicedInstrument {
  std::string name;
  SlicePreset preset = SlicePreset::plucked;
  /// The General MIDI instruments that these samples play. If this is empty, the entry keeps the
  /// instruments that it had before. Failing that, it plays every drum kit (with the `drums`
  /// preset) or every other instrument that no other entry claims.
  std::vector<Instrument> instruments{};
  /// Each key with the name of its file, relative to the bank's folder.
  std::vector<std::pair<int, std::string>> files{};
};

/// Returns the text of a manifest with the instrument added, replacing any entry of the same name.
/// Pass an empty `manifest` for a new bank. Fails if the manifest is invalid.
[[nodiscard]] Result<std::string> add_to_manifest(std::string_view manifest,
                                                  const SlicedInstrument& instrument);

}  // namespace earshot

#pragma once

// Makes a bank from recordings: render the template in any instrument, then slice the result. Any
// thread.

#include <functional>
#include <string>
#include <vector>

#include "earshot/files.hpp"
#include "earshot/song.hpp"

namespace earshot {

/// A master has one slot for each key from C0 to C8.
inline constexpr int first_slot_key = 12, last_slot_key = 108;
inline constexpr Time slot_length = std::chrono::seconds{6};

/// A note in each slot, held for five seconds so that its release stays inside.
[[nodiscard]] Song slicer_template(Instrument instrument = 0);

enum class SlicePreset : std::uint8_t {
  plucked,     ///< Peaks at -10 dB.
  continuous,  ///< -20 dB RMS, and long notes loop.
  drums,       ///< Peaks at -4 dB.
};

struct Slice {
  int key = 0;
  int rate = 0;
  int channels = 0;            ///< 1 or 2.
  std::vector<float> samples;  ///< Interleaved.
};

/// Gives `take` each slot, at its preset's level, except those that peak at -50 dB or less. It
/// stops at the first failure. `name` is for messages.
[[nodiscard]] Result<void> slice_master(std::unique_ptr<File> master, const std::string& name,
                                        SlicePreset preset,
                                        const std::function<Result<void>(const Slice&)>& take);

inline constexpr std::string_view manifest_name = "bank.json";

struct SlicedInstrument {
  std::string name;
  SlicePreset preset = SlicePreset::plucked;
  /// Which it stands in for. Empty: those that it was given before, or else every drum kit, or
  /// every other instrument, that nothing else claims.
  std::vector<Instrument> instruments{};
  std::vector<std::pair<int, std::string>> files{};  ///< By key, inside the bank's folder.
};

/// The text of a manifest with the instrument added, in place of any of its name. `manifest` is
/// empty for a new bank.
[[nodiscard]] Result<std::string> add_to_manifest(std::string_view manifest,
                                                  const SlicedInstrument& instrument);

}  // namespace earshot

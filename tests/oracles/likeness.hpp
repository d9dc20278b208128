#pragma once

// How near Earshot comes to FluidSynth on one MIDI file. docs/figures.md gives the method.

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "earshot/time.hpp"

namespace earshot::test {

struct Likeness {
  /// The mel distance in decibels, with each player keeping its own time.
  double distance = 0;
  /// The same, with Earshot's notes moved to where FluidSynth's file player put them.
  double distance_in_step = 0;
  /// The difference between the two left-right correlations.
  double correlation_gap = 0;
};

/// Why FluidSynth is no oracle for a file of the vectors, by the file's stem. Empty if it is one.
[[nodiscard]] std::string_view fluidsynths_fault(std::string_view name);

/// Compares at most `longest` of the song. Empty if both are silent.
[[nodiscard]] std::optional<Likeness> compare_with_fluidsynth(const std::filesystem::path& font,
                                                              std::span<const std::uint8_t> midi,
                                                              Seconds longest = Seconds::max());

}  // namespace earshot::test

#pragma once

// One model for SF2, SF3 and DLS files, in the terms and units of the SoundFont 2.04 specification.

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace earshot::font {

/// The specification's numbers. The offsets of a sample's end and loop are part of its `Sample`.
enum class Generator : std::uint8_t {
  start_offset = 0,
  start_offset_coarse = 4,
  lfo_to_pitch = 5,
  vibrato_to_pitch = 6,
  envelope_to_pitch = 7,
  cutoff = 8,
  resonance = 9,
  lfo_to_cutoff = 10,
  envelope_to_cutoff = 11,
  lfo_to_volume = 13,
  chorus = 15,
  reverb = 16,
  pan = 17,
  lfo_delay = 21,
  lfo_frequency = 22,
  vibrato_delay = 23,
  vibrato_frequency = 24,
  envelope_delay = 25,
  envelope_attack = 26,
  envelope_hold = 27,
  envelope_decay = 28,
  envelope_sustain = 29,
  envelope_release = 30,
  key_to_envelope_hold = 31,
  key_to_envelope_decay = 32,
  volume_delay = 33,
  volume_attack = 34,
  volume_hold = 35,
  volume_decay = 36,
  volume_sustain = 37,
  volume_release = 38,
  key_to_volume_hold = 39,
  key_to_volume_decay = 40,
  fixed_key = 46,
  fixed_velocity = 47,
  attenuation = 48,
  coarse_tune = 51,
  fine_tune = 52,
  scale_tuning = 56,
  exclusive_class = 57,
  root_key = 58,
};
inline constexpr std::size_t generator_count = 59;

/// A value for each generator.
struct Generators {
  std::array<float, generator_count> values{};

  [[nodiscard]] float& operator[](Generator which) { return values[static_cast<int>(which)]; }
  [[nodiscard]] float operator[](Generator which) const { return values[static_cast<int>(which)]; }
};

/// Adds `amount` times both sources to a generator. Sources have the specification's bit fields.
struct Modulator {
  std::uint16_t source = 0, amount_source = 0;
  Generator destination{};
  bool absolute = false;
  float amount = 0;
};

/// Settings for a range of keys and velocities. Those of its global zone are already in it.
struct Zone {
  std::uint8_t lowest_key = 0, highest_key = 127, lowest_velocity = 0, highest_velocity = 127;
  /// An index into `Font::instruments` for a preset's zone, and into `Font::samples` otherwise.
  std::uint32_t target = 0;
  /// A preset's values are added to its instrument's. An instrument's include the defaults, and its
  /// `root_key` and `fine_tune` include the sample's own. `attenuation` is in true centibels.
  /// Neither is clamped yet.
  Generators generators;
  /// An index into `Font::modulator_lists`. A preset's modulators act as well as its instrument's,
  /// which include the default ones that the font has not replaced.
  std::uint32_t modulators = 0;
};

/// A `wave_list` is a whole wave of a DLS file, in any other encoding that a WAV file may have.
enum class Encoding : std::uint8_t { pcm8, pcm16, pcm24, vorbis, wave_list };
enum class Looping : std::uint8_t { never, always, until_release };

/// Audio in the file, as some zones play it. Zones that differ in end or loop have a sample each.
struct Sample {
  Encoding encoding = Encoding::pcm16;
  std::uint64_t offset = 0, bytes = 0;  ///< Within the file.
  std::uint64_t low_bytes_offset = 0;   ///< If not 0, each frame has eight more bits there.
  int channels = 1, channel = 0;        ///< How many are interleaved, and which one is played.
  int rate = 0;
  std::int64_t frames_cut = 0;  ///< How many frames at the end are not played.
  Looping looping = Looping::never;
  /// In frames from the start. `read_sample` fits them to the audio.
  std::int64_t loop_start = 0, loop_end = 0;
  auto operator<=>(const Sample&) const = default;
};

/// Every index in a font is in range.
struct Font {
  static constexpr int drum_bank = 128;

  std::map<std::pair<int, int>, std::vector<Zone>> presets;  ///< By bank and program.
  std::vector<std::vector<Zone>> instruments;
  std::vector<Sample> samples;
  /// No modulator has an amount of 0, and none has the pitch wheel drive the pitch.
  std::vector<std::vector<Modulator>> modulator_lists;
};

}  // namespace earshot::font

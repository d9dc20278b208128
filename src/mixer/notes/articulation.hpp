#pragma once

// How a note changes over its life, as pure functions of its age in seconds. The audio thread plays
// them, and the game thread uses them for meters and to choose which note to steal.

#include <algorithm>
#include <cmath>

namespace earshot {

/// A level that rises from 0 to 1, and falls in straight lines.
struct NoteEnvelope {
  float delay = 0, attack = 0, hold = 0;
  float decay = 0, release = 0;  ///< How long a fall from 1 to 0 would take.
  float sustain = 1;

  [[nodiscard]] bool is_rising(double age) const { return age < delay + attack; }
  /// The level of a note that has not been released.
  [[nodiscard]] float held(double age) const {
    if (is_rising(age)) return age <= delay ? 0 : static_cast<float>(age - delay) / attack;
    const auto falling = static_cast<float>(age - (delay + attack + hold));
    return falling <= 0 ? 1 : falling >= decay ? sustain : std::max(1 - falling / decay, sustain);
  }
  /// The level at `age` of a note that had `level` when it was released at `length`.
  [[nodiscard]] float released(float level, double length, double age) const {
    const auto falling = static_cast<float>(age - length);
    return falling >= level * release ? 0 : level - falling / release;
  }
};

/// A triangle wave that starts at 0 and rises.
struct Lfo {
  float delay = 0, hertz = 0;

  [[nodiscard]] float at(double age) const {
    if (age <= delay) return 0;
    const double turns = (age - delay) * hertz + 0.25;
    const auto phase = static_cast<float>(turns - static_cast<double>(static_cast<int>(turns)));
    return 1 - 4 * std::abs(phase - 0.5F);
  }
};

/// What is fixed when a note is struck. `length` is always the age at which it is released.
struct Articulation {
  /// After its attack, the volume envelope's level is linear in decibels over this range.
  static constexpr float range_decibels = 96;
  /// A note ends when its volume envelope has fallen to this level, which is 60 dB down.
  static constexpr float lowest_level = 0.375F;

  NoteEnvelope volume{}, modulation{};
  Lfo lfo{}, vibrato{};
  float glide_cents = 0, glide_seconds = 0;
  bool fades_linearly = false;  ///< The volume envelope is the amplitude itself.

  [[nodiscard]] float amplitude(double age, double length) const {
    if (age <= length && volume.is_rising(age)) return volume.held(age);
    const float level =
        age <= length ? volume.held(age) : volume.released(volume_level(length), length, age);
    if (fades_linearly || level == 1) return level;
    return level <= lowest_level ? 0 : std::exp2((level - 1) * octaves);
  }
  /// The age from which `amplitude` stays 0.
  [[nodiscard]] double silent_from(double length) const {
    const float lowest = fades_linearly ? 0 : lowest_level;
    const double released = length + std::max(volume_level(length) - lowest, 0.0F) * volume.release;
    if (volume.sustain > lowest) return released;
    return std::min<double>(
        released, volume.delay + volume.attack + volume.hold + (1 - lowest) * volume.decay);
  }
  /// The modulation envelope, whose attack is convex.
  [[nodiscard]] float envelope(double age, double length) const {
    const double held_for = std::min(age, length);
    float level = modulation.held(held_for);
    if (modulation.is_rising(held_for)) level = level_of(level * level);
    return age <= length ? level : modulation.released(level, length, age);
  }
  [[nodiscard]] float glide(double age) const {
    return age >= glide_seconds ? 0 : glide_cents * (1 - static_cast<float>(age) / glide_seconds);
  }

 private:
  static constexpr float octaves = range_decibels / 6.0206F;

  [[nodiscard]] static float level_of(float amplitude) {
    return amplitude > 0 ? std::max(1 + std::log2(amplitude) / octaves, 0.0F) : 0;
  }
  [[nodiscard]] float volume_level(double age) const {
    return volume.is_rising(age) && !fades_linearly ? level_of(volume.held(age)) : volume.held(age);
  }
};

/// What controllers may change while a note sounds. Pitches and cutoffs are in cents.
struct NoteSetting {
  /// The cutoff from which a filter with no resonance is left out. It is 19.9 kHz.
  static constexpr float open_cutoff = 13'500, lowest_cutoff = 1'500;

  float left = 0, right = 0, reverb = 0, chorus = 0;  ///< Linear gains.
  float speed = 1;             ///< How fast the source plays, before modulation.
  float cutoff = open_cutoff;  ///< Above MIDI's key 0.
  float resonance = 0;         ///< In decibels.
  float lfo_to_pitch = 0, vibrato_to_pitch = 0, envelope_to_pitch = 0;
  float lfo_to_cutoff = 0, envelope_to_cutoff = 0;
  float lfo_to_volume = 0;  ///< In decibels.

  /// The most that modulation multiplies the speed by.
  [[nodiscard]] float headroom(const Articulation& articulation) const {
    const float cents = std::abs(lfo_to_pitch) + std::abs(vibrato_to_pitch) +
                        std::max(envelope_to_pitch, 0.0F) +
                        std::max(articulation.glide_cents, 0.0F);
    return cents == 0 ? 1 : std::exp2(cents / 1200);
  }
};

}  // namespace earshot

#pragma once

#include <vector>

#include "performance/song/formats.hpp"

namespace earshot::song {

namespace midi {
// A channel message's status, without its channel.
inline constexpr std::uint8_t note_off = 0x80, note_on = 0x90, control = 0xb0, program = 0xc0,
                              channel_pressure = 0xd0, bend = 0xe0;
inline constexpr std::uint8_t system_exclusive = 0xf0, escape = 0xf7, meta = 0xff;
// Kinds of meta event.
inline constexpr std::uint8_t text = 1, track_name = 3, port = 0x21, end_of_track = 0x2f,
                              tempo = 0x51, metre = 0x58;
// Controllers.
inline constexpr std::uint8_t bank = 0, data = 6, volume = 7, pan = 10, expression = 11,
                              bank_fine = 32, data_fine = 38, pedal = 64, other_parameter_fine = 98,
                              other_parameter = 99, parameter_fine = 100, parameter = 101,
                              all_sound_off = 120, reset = 121, all_notes_off = 123;
// General MIDI 2's banks.
inline constexpr std::uint8_t drum_bank = 120, melodic_bank = 121;
inline constexpr int drum_channel = 9, bend_centre = 8192;
}  // namespace midi

struct MidiEvent {
  std::int64_t tick = 0;
  std::uint32_t data_at = 0, data_size = 0;  ///< Of a meta or system event, within the file.
  std::uint16_t track = 0;
  std::uint8_t status = 0;
  std::uint8_t first = 0, second = 0;  ///< The data bytes. A meta event's kind is `first`.
};

struct MidiEvents {
  std::vector<MidiEvent> events;  ///< By tick, then by track, then in the file's order.
  int tracks = 0;
  int ticks_per_quarter = 0;
  /// SMPTE time is given as quarters of this length, which no tempo event changes.
  std::optional<int> fixed_tempo;
  bool sequential = false;  ///< Format 2: each track begins where the one before it ends.
};

/// Reads a standard MIDI file, or one inside a RIFF wrapper.
[[nodiscard]] Result<MidiEvents> read_midi_events(Bytes file);

}  // namespace earshot::song

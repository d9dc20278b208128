#pragma once

// The numbers of MIDI's messages, and the meaning of its system exclusive messages.

#include <optional>

#include "core/bytes.hpp"

namespace earshot::song {

namespace midi {
// A channel message's status, without its channel.
inline constexpr std::uint8_t note_off = 0x80, note_on = 0x90, key_pressure = 0xa0, control = 0xb0,
                              program = 0xc0, channel_pressure = 0xd0, bend = 0xe0;
inline constexpr std::uint8_t system_exclusive = 0xf0, escape = 0xf7, meta = 0xff;
// Kinds of meta event.
inline constexpr std::uint8_t text = 1, track_name = 3, marker = 6, cue = 7, port = 0x21,
                              end_of_track = 0x2f, tempo = 0x51, metre = 0x58;
// Controllers.
inline constexpr std::uint8_t bank = 0, portamento_time = 5, data = 6, pan = 10, bank_fine = 32,
                              portamento_time_fine = 37, data_fine = 38, pedal = 64,
                              portamento = 65, sostenuto = 66, legato = 68, portamento_from = 84,
                              data_up = 96, data_down = 97, other_parameter_fine = 98,
                              other_parameter = 99, parameter_fine = 100, parameter = 101,
                              loop_start = 111;
// Channel mode messages. Each one after `all_notes_off` also does what that one does.
inline constexpr std::uint8_t all_sound_off = 120, reset = 121, all_notes_off = 123, mono = 126,
                              poly = 127;
// General MIDI 2's banks.
inline constexpr std::uint8_t drum_bank = 120, melodic_bank = 121;
inline constexpr int channels = 16, drum_channel = 9, bend_centre = 8192;
/// A pedal or a switch is on from this value.
inline constexpr int switched_on = 64;

/// Whether a controller's value is a position that a song keeps. The others are commands.
[[nodiscard]] bool is_position(int controller);
}  // namespace midi

/// The standard that the last reset chose, which decides what bank numbers mean.
enum class MidiStandard : std::uint8_t { unknown, gm, gm2, gs, xg };

/// A system exclusive message that changes what is heard.
struct SystemMessage {
  enum class Kind : std::uint8_t { reset, master_volume, drum_part };
  Kind kind = Kind::reset;
  MidiStandard standard = MidiStandard::unknown;  ///< Of a reset.
  int value = 0;    ///< The volume from 0 to 127, or other than 0 if the part now plays drums.
  int channel = 0;  ///< Of a drum part, from 0.
};

/// `data` starts after the 0xF0, and after the length if it comes from a file.
[[nodiscard]] std::optional<SystemMessage> read_system_message(Bytes data);

}  // namespace earshot::song

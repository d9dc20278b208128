#include "performance/song/midi_messages.hpp"

#include <array>

namespace earshot::song {
namespace {

using Kind = SystemMessage::Kind;

SystemMessage reset_to(MidiStandard standard) { return {.standard = standard}; }

SystemMessage master_volume(std::uint32_t value) {
  return {.kind = Kind::master_volume, .value = static_cast<int>(std::min(value, 127U))};
}

SystemMessage drum_part(std::uint32_t channel, std::uint32_t value) {
  return {.kind = Kind::drum_part,
          .value = static_cast<int>(value),
          .channel = static_cast<int>(channel)};
}

std::optional<SystemMessage> read_gs(std::uint32_t address, std::uint32_t value) {
  constexpr std::uint32_t reset = 0x40007f, set_mode = 0x00007f, volume = 0x400004,
                          rhythm = 0x401015, part_bits = 0x000f00;
  if (address == reset || address == set_mode) return reset_to(MidiStandard::gs);
  if (address == volume) return master_volume(value);
  if ((address & ~part_bits) != rhythm) return std::nullopt;
  // Roland numbers its parts from the drums: part 0 is channel 10.
  const std::uint32_t part = (address & part_bits) >> 8;
  return drum_part(part == 0 ? midi::drum_channel : part - (part <= 9 ? 1 : 0), value);
}

std::optional<SystemMessage> read_xg(std::uint32_t address, std::uint32_t value) {
  constexpr std::uint32_t system_on = 0x00007e, reset_all = 0x00007f, volume = 0x000004,
                          part_mode = 0x080007, part_bits = 0x000f00;
  if (address == system_on || address == reset_all) return reset_to(MidiStandard::xg);
  if (address == volume) return master_volume(value);
  if ((address & ~part_bits) != part_mode) return std::nullopt;
  return drum_part((address & part_bits) >> 8, value);
}

}  // namespace

bool midi::is_position(int controller) {
  constexpr std::array commands{
      bank,      portamento_time, data,      bank_fine, portamento_time_fine,
      pedal,     portamento,      sostenuto, legato,    portamento_from,
      data_fine, loop_start};
  return controller < all_sound_off && (controller < data_up || controller > parameter) &&
         std::ranges::find(commands, controller) == commands.end();
}

std::optional<SystemMessage> read_system_message(Bytes data) {
  constexpr std::uint32_t roland = 0x41, yamaha = 0x43, universal = 0x7e, real_time = 0x7f;
  // The second byte names a device. A song is played by one device, so any number will do.
  const std::uint32_t maker = data[0];
  if (maker == universal && data.has(2, "\x09\x01")) return reset_to(MidiStandard::gm);
  if (maker == universal && data.has(2, "\x09\x03")) return reset_to(MidiStandard::gm2);
  if (maker == real_time && data.has(2, "\x04\x01") && data.size() > 5)
    return master_volume(data[5]);
  if (maker == roland && data.has(2, "\x42\x12") && data.size() > 7)
    return read_gs(data.big(4, 3), data[7]);
  if (maker == yamaha && data[1] >> 4 == 1 && data[2] == 0x4c && data.size() > 6)
    return read_xg(data.big(3, 3), data[6]);
  return std::nullopt;
}

}  // namespace earshot::song

#include <algorithm>

#include "earshot/quake2.hpp"

namespace earshot::quake2 {
namespace {

constexpr std::uint8_t opcode = 9;
constexpr int has_volume = 0x01, has_attenuation = 0x02, has_position = 0x04, has_entity = 0x08,
              has_offset = 0x10;
constexpr int channels = 8;

/// Truncates as the game does, except that a value which was decoded gives its own byte back.
int to_byte(float value, float scale) {
  return std::min(static_cast<int>(double{value} * scale + 1e-4), 255);
}

}  // namespace

Result<void> check(const SoundMessage& message) {
  const auto refuse = [](const std::string& why) {
    return fail(Errc::bad_argument, "a Quake II sound's " + why);
  };
  const auto within = [](auto value, auto most) { return value >= 0 && value <= most; };
  if (!within(message.sound, max_sounds)) return refuse("number must be from 0 to 255");
  if (!within(message.entity, max_entities - 1)) return refuse("entity must be from 0 to 1023");
  if (!within(message.channel, 31))
    return refuse("channel must be from 0 to 7, plus its two flags");
  if (!within(message.volume, 1.0F)) return refuse("volume must be from 0 to 1");
  if (!within(message.attenuation, 4.0F)) return refuse("attenuation must be from 0 to 4");
  if (!within(message.offset_seconds, 0.255F)) return refuse("offset must be from 0 to 0.255 s");
  return {};
}

Result<std::vector<std::uint8_t>> encode(const SoundMessage& message) {
  if (auto checked = check(message); !checked) return fail(checked.error());
  const SoundMessage usual;
  std::vector<std::uint8_t> bytes{opcode, 0, static_cast<std::uint8_t>(message.sound)};
  const auto add = [&](int flag, int value, int size) {
    bytes[1] |= static_cast<std::uint8_t>(flag);
    for (int i = 0; i < size; ++i) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
  };
  if (message.volume != usual.volume) add(has_volume, to_byte(message.volume, 255), 1);
  if (message.attenuation != usual.attenuation)
    add(has_attenuation, to_byte(message.attenuation, 64), 1);
  if (message.offset_seconds != 0) add(has_offset, to_byte(message.offset_seconds, 1000), 1);
  add(has_entity, message.entity * channels + message.channel % channels, 2);
  if (!message.at) return bytes;
  for (const float coordinate : {message.at->x, message.at->y, message.at->z}) {
    if (!(coordinate >= -4096 && coordinate < 4096))
      return fail(Errc::bad_argument, "svc_sound holds only places within 4096 units");
    add(has_position, static_cast<int>(coordinate * 8), 2);
  }
  return bytes;
}

Result<SoundMessage> decode(std::span<const std::uint8_t>& bytes) {
  std::size_t at = 0;
  const auto byte = [&]() -> int { return at++ < bytes.size() ? bytes[at - 1] : 0; };
  const auto word = [&] {
    const int low = byte();
    return static_cast<std::int16_t>(low | byte() << 8);
  };
  const auto scaled = [](int value, float scale) { return static_cast<float>(value) / scale; };

  if (byte() != opcode) return fail(Errc::bad_packet, "the message is not an svc_sound");
  const int flags = byte();
  SoundMessage message{.sound = byte()};
  if ((flags & has_volume) != 0) message.volume = scaled(byte(), 255);
  if ((flags & has_attenuation) != 0) message.attenuation = scaled(byte(), 64);
  if ((flags & has_offset) != 0) message.offset_seconds = scaled(byte(), 1000);
  if ((flags & has_entity) != 0) {
    const int both = word();
    message.entity = both >> 3;
    message.channel = both & (channels - 1);
  }
  if ((flags & has_position) != 0)
    message.at = Vec3{scaled(word(), 8), scaled(word(), 8), scaled(word(), 8)};

  if (at > bytes.size()) return fail(Errc::bad_packet, "an svc_sound is cut short");
  if (const auto checked = check(message); !checked)
    return fail(Errc::bad_packet, checked.error().message);
  bytes = bytes.subspan(at);
  return message;
}

}  // namespace earshot::quake2

#pragma once

// The soundtrack as bytes. Saves hold states in this form too: a change to `describe_state`, or to
// what it calls, needs a new save version, with a reader for the old.

#include <algorithm>

#include "core/archive.hpp"
#include "earshot/files.hpp"
#include "net/packet_format.hpp"
#include "soundtrack/music_state.hpp"

namespace earshot::protocol {

[[nodiscard]] inline bool is_fraction(float value) { return value >= 0 && value <= 1; }

/// Whether `at` is a valid cursor for a list of `size` tracks.
[[nodiscard]] inline bool fits(const MusicCursor& at, std::size_t size) {
  return at.index < size && (at.played >> size).none();
}

template <class Archive, class Self>
[[nodiscard]] bool describe_cursor(Archive& archive, Self& m) {
  // The mask is as long as it needs to be.
  std::vector<std::uint8_t> mask;
  for (auto rest = m.played; rest.any(); rest >>= 8)
    mask.push_back(static_cast<std::uint8_t>((rest & decltype(rest){0xff}).to_ulong()));
  if (!fields(archive, m.index, m.position, m.level, m.fade_out) ||
      !archive.list(mask, max_tracks / 8, [&](auto& byte) { return archive.field(byte); })) {
    return false;
  }
  for (std::size_t i = 0; i < mask.size(); ++i)
    store<Archive>(m.played, m.played | std::bitset<max_tracks>{mask[i]} << 8 * i);
  return is_duration(m.position) && is_duration(m.fade_out) && is_fraction(m.level);
}

template <class Archive, class Self>
[[nodiscard]] bool describe_tracks(Archive& archive, Self& tracks) {
  Playlist read;
  const auto name = [&](auto& text) {
    return archive.field(text) && (!Archive::reading || AssetName::parse(text).has_value());
  };
  if constexpr (Archive::reading) {
    if (!archive.list(read, max_tracks, name) || read.empty()) return false;
    tracks = std::make_shared<const Playlist>(std::move(read));
    return true;
  } else {
    return archive.list(*tracks, max_tracks, name);
  }
}

/// `tracks` describes a session's list, which a save shares between players.
template <class Archive, class Self, class Tracks>
[[nodiscard]] bool describe_session(Archive& archive, Self& optional, const Tracks& tracks) {
  return archive.maybe(optional, [&](auto& m) {
    return fields(archive, m.kind, m.id, m.loop_points, m.random, m.seed, m.fade_in, m.begun,
                  m.stopped) &&
           tracks(m.tracks) && describe_cursor(archive, m.at) &&
           m.kind <= MusicSession::Kind::theme && is_duration(m.fade_in) &&
           fits(m.at, m.tracks->size());
  });
}

template <class Archive, class Self, class Tracks>
[[nodiscard]] bool describe_state(Archive& archive, Self& m, const Tracks& tracks) {
  return describe_session(archive, m.background, tracks) &&
         describe_session(archive, m.music, tracks) && describe_session(archive, m.theme, tracks) &&
         fields(archive, m.volume, m.theme_volume) && is_fraction(m.volume) &&
         is_fraction(m.theme_volume);
}

template <class Archive, class Self>
[[nodiscard]] bool describe_command(Archive& archive, Self& m) {
  const auto tracks = [&](auto& list) { return describe_tracks(archive, list); };
  return fields(archive, m.kind, m.time, m.amount, m.volume, m.rewinds) &&
         describe_session(archive, m.session, tracks) &&
         archive.maybe(m.state,
                       [&](auto& state) { return describe_state(archive, state, tracks); }) &&
         m.kind >= MusicCommand::Kind::set_background && m.kind <= MusicCommand::Kind::restore &&
         is_duration(m.amount) && is_fraction(m.volume);
}

template <class Archive, class Self>
[[nodiscard]] bool describe_ack(Archive& archive, Self& m) {
  return fields(archive, m.kind, m.session, m.theme, m.time, m.paused, m.commands) &&
         describe_cursor(archive, m.at) && m.kind >= MusicAck::Kind::selected &&
         m.kind <= MusicAck::Kind::progress;
}

/// Reliable, from the server: a music command, or part of a long one.
struct MusicPacket {
  static constexpr std::size_t capacity = max_packet_size - 3;
  Packet bytes;  ///< Within the packet that was read.
  bool continues = false;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.bits(m.continues, 8) && wire.bytes(m.bytes) && !m.bytes.empty();
  }
};
template <>
struct PacketFormat<MusicPacket> : PacketOfKind<0xe8> {};

/// Reliable, from the client.
template <>
struct PacketFormat<MusicAck> : PacketOfKind<0xea> {
  [[nodiscard]] static bool describe(WireWriter& wire, const MusicAck& ack) {
    ArchiveWriter archive;
    return describe_ack(archive, ack) && wire.bytes(archive.bytes);
  }
  [[nodiscard]] static bool describe(WireReader& wire, MusicAck& ack) {
    Packet bytes;
    if (!wire.bytes(bytes)) return false;
    ArchiveReader archive{bytes};
    return describe_ack(archive, ack) && archive.at_end();
  }
};

}  // namespace earshot::protocol

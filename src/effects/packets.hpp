#pragma once

// The effects' reliable packets.

#include "effects/messages.hpp"

namespace earshot::protocol {

/// From the server: names to load now, or to drop from the cache.
struct PrecachePacket {
  struct Entry {
    SoundIndex index{};
    std::string name;  ///< Empty: drop the entry from the cache.
    bool operator==(const Entry&) const = default;
  };
  static constexpr std::size_t capacity = max_packet_size - 3;
  /// The capacity that an entry uses: at least 5, so that the count of entries fits a byte.
  [[nodiscard]] static std::size_t entry_size(const std::string& name) {
    return std::max<std::size_t>(name.size() + 3, 5);
  }

  std::vector<Entry> entries;
  bool operator==(const PrecachePacket&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    std::size_t count = m.entries.size();
    if (!wire.bits(count, 8)) return false;
    if constexpr (Wire::reading) m.entries.resize(count);
    return std::ranges::all_of(m.entries, [&](auto& entry) {
      return wire.bits(entry.index, 16) && wire.text(entry.name);
    });
  }
};
template <>
struct PacketFormat<PrecachePacket> : PacketOfKind<0xe2> {};

/// From the client: what became of sounds that the server is tracing.
struct FateReport {
  static constexpr std::size_t most_entries = 64;
  struct Entry {
    NetSoundId net_id = 0;
    Fate fate{};
    bool operator==(const Entry&) const = default;
  };
  std::vector<Entry> entries;
  bool operator==(const FateReport&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    std::size_t count = m.entries.size();
    if (!wire.bits(count, 7) || count > most_entries) return false;
    if constexpr (Wire::reading) m.entries.resize(count);
    NetSoundId previous = 0;
    return std::ranges::all_of(m.entries, [&](auto& entry) {
      return id_after(wire, entry.net_id, previous, 2) && wire.bits(entry.fate, 4) &&
             (entry.fate < Fate::sent || entry.fate == Fate::partly_heard);
    });
  }
};
template <>
struct PacketFormat<FateReport> : PacketOfKind<0xe6> {};

/// From the client: a sound's file is longer than `Name::assumed_length`.
struct LengthReport {
  NetSoundId net_id = 0;
  Time length{0};
  bool operator==(const LengthReport&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.number(m.net_id, 12) && duration(wire, m.length);
  }
};
template <>
struct PacketFormat<LengthReport> : PacketOfKind<0xf4> {};

}  // namespace earshot::protocol

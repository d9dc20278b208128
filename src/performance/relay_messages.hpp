#pragma once

// What servers tell each other of their performers. Times are on the sender's clock.

#include "performance/messages.hpp"

namespace earshot::protocol {

/// A performer's whole state except the notes. It is repeated, so any one copy may be lost.
struct Status {
  RegistryEntry listing;  ///< `listing.playing` is not set.
  std::optional<PerformanceInfo> info{};
  Point at{};
  InstanceId instance{};
  /// The lowest bits of the serials of the live notes that are held.
  std::vector<std::uint16_t> held{};

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return RegistryEntry::describe(wire, m.listing) && !m.listing.musician.playing &&
           maybe(wire, m.info, [&](auto& each) { return PerformanceInfo::describe(wire, each); }) &&
           whole_point(wire, m.at) && wire.number(m.instance, 0) &&
           describe_list(wire, m.held, PerformanceBudget::most_voices,
                         [&](auto& serial) { return wire.bits(serial, 16); });
  }
};

struct Relayed {
  using Content = std::variant<Status, ChunkBytes, LiveNote, LiveControls>;

  std::uint64_t server = 0;  ///< Chosen at random when the server starts.
  std::uint64_t number = 0;  ///< Counts the server's relayed messages, to detect reordering.
  Time sent{0};
  PlayerId performer{};
  std::uint64_t performance = 0;  ///< The server's number for the performance.
  Content content;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.bits(m.server, 64) && wire.number(m.number, 16) && moment(wire, m.sent) &&
           wire.number(m.performer, 10) && wire.number(m.performance, 10) &&
           describe_any(wire, m.content);
  }
};

template <>
struct PacketFormat<Relayed> : PacketOfKind<0xf2> {};

}  // namespace earshot::protocol

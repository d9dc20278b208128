#pragma once

// What servers tell each other of their performers. Times are on the sender's clock.

#include "protocol/performance.hpp"

namespace earshot::protocol {

/// All that there is to know but the notes. It is repeated, so any one may be lost.
struct Status {
  Listing listing;  ///< It has no `playing`.
  std::optional<Billing> billing{};
  Point at{};
  InstanceId instance{};
  /// Of the live notes, the lowest bits of the serials of those that are held.
  std::vector<std::uint16_t> held{};

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return Listing::describe(wire, m.listing) && !m.listing.musician.playing &&
           maybe(wire, m.billing, [&](auto& each) { return Billing::describe(wire, each); }) &&
           whole_point(wire, m.at) && wire.number(m.instance, 0) &&
           describe_list(wire, m.held, PerformanceBudget::most_voices,
                         [&](auto& serial) { return wire.bits(serial, 16); });
  }
};

struct Relayed {
  std::uint64_t server = 0;  ///< Drawn at random as it starts.
  std::uint64_t number = 0;  ///< Counts all that the server relays, to show what was overtaken.
  Time sent{0};
  PlayerId performer{};
  std::uint64_t act = 0;  ///< The server's number for the performance.
  std::variant<Status, ChunkBytes, LiveNote> news;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.bits(m.server, 64) && wire.number(m.number, 16) && moment(wire, m.sent) &&
           wire.number(m.performer, 10) && wire.number(m.act, 10) && describe_any(wire, m.news);
  }
};

}  // namespace earshot::protocol

#pragma once

// What the two ends of a link tell each other about the link itself.

#include "net/state_channel.hpp"

namespace earshot::protocol {

/// What the server knows of the link, with which the client sets its delay.
struct LinkMeasured {
  static constexpr std::size_t code = 4;
  /// The fastest round trip since the last of these messages.
  struct RoundTrip {
    std::uint8_t packet = 0;  ///< The low bits of the number of the packet that was timed.
    Time length{0};
    bool operator==(const RoundTrip&) const = default;
  };
  std::optional<RoundTrip> round_trip{};
  std::uint8_t tick_ms = 0;  ///< How far apart the server's updates are. 0: not known yet.
  bool operator==(const LinkMeasured&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& /*context*/) {
    return wire.number(m.tick_ms, 6) && maybe(wire, m.round_trip, [&](auto& trip) {
             return wire.bits(trip.packet, 8) && duration(wire, trip.length);
           });
  }
};

/// Times in packets never go back, but the host's clock may. From `since` on, packet times are
/// `ahead` of the host's clock.
struct ClockSet {
  static constexpr std::size_t code = 9;
  Time since{0}, ahead{0};
  bool operator==(const ClockSet&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& context) {
    return time_from(wire, m.since, context.time, 2 * latest_time) &&
           time_from(wire, m.ahead, Time{0}, 2 * latest_time);
  }
};

using LinkMessage = std::variant<LinkMeasured, ClockSet>;

/// Unreliable, from the client: which state packets have arrived.
struct Report {
  Sequence latest = 0;            ///< 0: nothing yet.
  std::bitset<history> received;  ///< Bit n is packet `latest - n`.
  Time delay{0};
  bool wants_probes = false;  ///< The client needs frequent packets, to measure the link again.
  bool operator==(const Report&) const = default;

  /// The bits go a word at a time, in one bit when nothing in the word is missing.
  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    if (!wire.number(m.latest, 12) || !duration(wire, m.delay) || !wire.flag(m.wants_probes))
      return false;
    for (std::size_t first = 0; first < std::min<Sequence>(history, m.latest); first += 32) {
      auto word = static_cast<std::uint32_t>(
          (m.received >> first & decltype(m.received){UINT32_MAX}).to_ullong());
      bool whole = word == UINT32_MAX;
      if (!wire.flag(whole) || (!whole && !wire.bits(word, 32))) return false;
      store<Wire>(m.received,
                  m.received | std::bitset<history>{whole ? UINT32_MAX : word} << first);
    }
    return true;
  }
};
template <>
struct PacketFormat<Report> : PacketOfKind<0xe4> {};

}  // namespace earshot::protocol

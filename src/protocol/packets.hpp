#pragma once

#include <bitset>
#include <variant>
#include <vector>

#include "earshot/environment.hpp"
#include "protocol/effects.hpp"
#include "protocol/music_state.hpp"
#include "protocol/parcels.hpp"
#include "protocol/relayed.hpp"

namespace earshot::protocol {

inline constexpr std::uint8_t version = 2;

/// Numbers a client's state packets from 1.
using Sequence = std::uint64_t;
/// How many packets both sides remember.
inline constexpr std::size_t history = 256;

/// What the server knows of the link, with which the client sets its delay.
struct LinkMeasured {
  /// The fastest since the last of these messages.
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

/// Times in packets never go back, but the host's clock may. From `since` on, they are `ahead` of
/// it.
struct ClockSet {
  Time since{0}, ahead{0};
  bool operator==(const ClockSet&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& context) {
    return time_from(wire, m.since, context.time, 2 * latest_time) &&
           time_from(wire, m.ahead, Time{0}, 2 * latest_time);
  }
};

struct EnvironmentSet {
  Decimal level, decay_seconds, brightness, size_metres;
  bool operator==(const EnvironmentSet&) const = default;

  [[nodiscard]] static EnvironmentSet from(const Environment& e) {
    return {Decimal{e.level}, Decimal{e.decay_seconds}, Decimal{e.brightness},
            Decimal{e.size_metres}};
  }
  [[nodiscard]] Environment clamped() const {
    return {std::min(level.value(), 2.0F), std::clamp(decay_seconds.value(), 0.1F, 20.0F),
            std::clamp(brightness.value(), 0.1F, 1.0F),
            std::clamp(size_metres.value(), 2.0F, 60.0F)};
  }

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& /*context*/) {
    return Decimal::describe(wire, m.level) && Decimal::describe(wire, m.decay_seconds) &&
           Decimal::describe(wire, m.brightness) && Decimal::describe(wire, m.size_metres);
  }
};

/// In order of how common they are: earlier kinds have shorter codes.
using Message = std::variant<SoundState, SoundMoved, SoundStopped, LinkMeasured, SoundMuffled,
                             SoundNamed, PredictionCancelled, EnvironmentSet, ClockSet>;

/// Unreliable, from the server. What matters in it is repeated until it is acknowledged.
struct StatePacket {
  Sequence sequence = 0;
  std::vector<Message> messages;
  Context context;  ///< At its end.
};

/// Reliable, from the server: names to load now, or to drop from the cache.
struct PrecachePacket {
  struct Entry {
    SoundIndex index{};
    std::string name;  ///< Empty: drop it.
    bool operator==(const Entry&) const = default;
  };
  std::vector<Entry> entries;
  bool operator==(const PrecachePacket&) const = default;
};

/// Reliable, from the server: a music command, or part of a long one.
struct MusicPacket {
  static constexpr std::size_t capacity = max_packet_size - 3;
  Packet bytes;  ///< Within the packet that was read.
  bool continues = false;
};

/// Unreliable, from the client.
struct Report {
  Sequence latest = 0;            ///< 0: nothing yet.
  std::bitset<history> received;  ///< Bit n is packet `latest - n`.
  Time delay{0};
  bool wants_probes = false;  ///< The client needs frequent packets, to measure the link again.
  bool operator==(const Report&) const = default;
};

/// Reliable, from the client: what became of sounds that the server is tracing.
struct FateReport {
  static constexpr std::size_t most_entries = 64;
  struct Entry {
    Ticket ticket = 0;
    Fate fate{};
    bool operator==(const Entry&) const = default;
  };
  std::vector<Entry> entries;
  bool operator==(const FateReport&) const = default;
};

/// Reliable, from the client: a sound's file is longer than `Name::assumed_length`.
struct LengthReport {
  Ticket ticket = 0;
  Time length{0};
  bool operator==(const LengthReport&) const = default;
};

using ClientPacket =
    std::variant<Report, FateReport, LengthReport, MusicAck, ParcelPacket, Request>;

/// Builds one state packet after another.
class StateWriter {
 public:
  struct Baseline {
    Sequence sequence = 0;  ///< Acknowledged, and less than `history` packets old.
    Context context;
  };

  void begin(Sequence sequence, Time time, const std::optional<Baseline>& baseline);
  /// False, with nothing added, if the packet is too full.
  [[nodiscard]] bool add(const Message& message);
  [[nodiscard]] Packet finish();
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] std::size_t size() const { return wire_.bit_count() / 8; }

 private:
  WireWriter wire_;
  Context context_;
};

/// What a client remembers of the state packets that it has taken.
class ReceivedPackets {
 public:
  void add(const StatePacket& packet);
  [[nodiscard]] Sequence latest() const { return latest_; }
  [[nodiscard]] const std::bitset<history>& received() const { return received_; }
  /// False for a repeat, or for a packet too old to tell.
  [[nodiscard]] bool is_new(Sequence sequence) const;
  [[nodiscard]] const Context* context_of(Sequence sequence) const;

 private:
  Sequence latest_ = 0;
  std::bitset<history> received_;
  std::array<Context, history> contexts_{};
};

/// A state packet that is a repeat, or has been overtaken by too many others. Nobody's fault.
struct StalePacket {};
using ServerPacket =
    std::variant<StatePacket, PrecachePacket, MusicPacket, StalePacket, ParcelPacket, Notice>;

[[nodiscard]] Result<ServerPacket> read_server_packet(Packet packet,
                                                      const ReceivedPackets& received);
[[nodiscard]] Result<ClientPacket> read_client_packet(Packet packet);

/// The packet's bytes live in `wire`. A precache packet must fit: see `precache_entry_size`.
[[nodiscard]] Packet write_packet(WireWriter& wire, const PrecachePacket& packet);
[[nodiscard]] Packet write_packet(WireWriter& wire, const MusicPacket& packet);
[[nodiscard]] Packet write_packet(WireWriter& wire, const MusicAck& ack);
[[nodiscard]] Packet write_packet(WireWriter& wire, const Report& report);
[[nodiscard]] Packet write_packet(WireWriter& wire, const FateReport& report);
[[nodiscard]] Packet write_packet(WireWriter& wire, const LengthReport& report);
[[nodiscard]] Packet write_packet(WireWriter& wire, const Request& request);
/// A digest must fit: see `write_digests`.
[[nodiscard]] Packet write_packet(WireWriter& wire, const Notice& notice);
[[nodiscard]] Packet write_packet(WireWriter& wire, const Relayed& relayed);
[[nodiscard]] Result<Relayed> read_relayed(Packet packet);
void begin_parcel_packet(WireWriter& wire);

/// As many packets as it takes.
[[nodiscard]] std::vector<std::vector<std::uint8_t>> write_digests(const Digest& digest);

/// What a precache packet can hold, and what an entry takes of it.
inline constexpr std::size_t precache_capacity = max_packet_size - 3;
[[nodiscard]] inline std::size_t precache_entry_size(const std::string& name) {
  return std::max<std::size_t>(name.size() + 3, 5);  // At least 5, so that their count fits a byte.
}

}  // namespace earshot::protocol

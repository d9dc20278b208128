#include "protocol/packets.hpp"

#include <fmt/format.h>

#include "protocol/music_fields.hpp"

namespace earshot::protocol {
namespace {

// A state packet with a baseline starts with a 1 bit. Every other packet starts with one of these
// bytes, which are even, and then the version: all versions keep that much.
enum class Kind : std::uint8_t {
  state = 0xe0,
  precache = 0xe2,
  report = 0xe4,
  fates = 0xe6,
  music = 0xe8,
  music_ack = 0xea,
  parcels = 0xec,
  request = 0xee,
  notice = 0xf0,
  relayed = 0xf2,
  length = 0xf4
};

constexpr int sequence_bits = 14;
constexpr Sequence sequence_span = Sequence{1} << sequence_bits;
constexpr std::size_t end_code_bits = 2;

template <class Wire, class Self>
bool describe(Wire& wire, Self& entry) {
  return wire.bits(entry.index, 16) && wire.text(entry.name);
}

/// The receipts go a word at a time, in one bit when nothing in the word is missing.
template <class Wire, class Self>
bool describe_report(Wire& wire, Self& m) {
  if (!wire.number(m.latest, 12) || !duration(wire, m.delay) || !wire.flag(m.wants_probes))
    return false;
  for (std::size_t first = 0; first < std::min<Sequence>(history, m.latest); first += 32) {
    auto word = static_cast<std::uint32_t>(
        (m.received >> first & decltype(m.received){UINT32_MAX}).to_ullong());
    bool whole = word == UINT32_MAX;
    if (!wire.flag(whole) || (!whole && !wire.bits(word, 32))) return false;
    store<Wire>(m.received, m.received | std::bitset<history>{whole ? UINT32_MAX : word} << first);
  }
  return true;
}

template <class Wire, class Self>
bool describe_fates(Wire& wire, Self& m) {
  std::size_t count = m.entries.size();
  if (!wire.bits(count, 7) || count > FateReport::most_entries) return false;
  if constexpr (Wire::reading) m.entries.resize(count);
  Ticket previous = 0;
  return std::ranges::all_of(m.entries, [&](auto& entry) {
    return ticket_after(wire, entry.ticket, previous, 2) && wire.bits(entry.fate, 4) &&
           (entry.fate < Fate::sent || entry.fate == Fate::partly_heard);
  });
}

template <class Wire, class Self>
bool describe_length(Wire& wire, Self& m) {
  return wire.number(m.ticket, 12) && duration(wire, m.length);
}

void write_preamble(WireWriter& wire, Kind kind) {
  wire.rewind({});
  wire.bits(kind, 8);
  wire.bits(version, 8);
}

tl::unexpected<Error> malformed() {
  return fail(Errc::bad_packet, "a packet is cut short, damaged or not Earshot's");
}

Result<void> check_size(Packet packet) {
  if (packet.empty()) return malformed();
  if (packet.size() <= max_packet_size) return {};
  return fail(Errc::bad_packet, fmt::format("a packet holds {} bytes and the limit is {}",
                                            packet.size(), max_packet_size));
}

Result<Kind> read_preamble(WireReader& wire) {
  Kind kind{};
  std::uint8_t theirs = 0;
  if (!wire.bits(kind, 8) || kind < Kind::state || !wire.bits(theirs, 8)) return malformed();
  if (theirs == version) return kind;
  return fail(Errc::wrong_version,
              fmt::format("the other side speaks version {} of Earshot's protocol and this side "
                          "version {}; update the older one",
                          theirs, version));
}

template <std::size_t Index = 0>
bool read_message(WireReader& wire, std::size_t index, StatePacket& packet) {
  if constexpr (Index < std::variant_size_v<Message>) {
    if (index != Index) return read_message<Index + 1>(wire, index, packet);
    auto& message = std::get<Index>(packet.messages.emplace_back(std::in_place_index<Index>));
    return message.describe(wire, message, packet.context);
  } else {
    return false;
  }
}

// Code 1 ends the packet. The first kind of message has code 0, and the others their index + 1.
Result<ServerPacket> read_state(WireReader& wire, Sequence sequence, const Context& baseline) {
  StatePacket packet{.sequence = sequence, .context = baseline};
  Time& time = packet.context.time;
  if (!time_from(wire, time, baseline.time, 2 * latest_time) ||
      std::chrono::abs(time) > latest_time) {
    return malformed();
  }
  for (std::size_t code = 0; wire.number(code, 0);) {
    if (code == 1) return wire.at_end() ? Result<ServerPacket>{std::move(packet)} : malformed();
    if (!read_message(wire, code == 0 ? 0 : code - 1, packet)) break;
  }
  return malformed();
}

Result<ServerPacket> read_state_with_baseline(WireReader& wire, const ReceivedPackets& received) {
  bool marker = false;
  Sequence low = 0;
  Sequence gap = 0;
  if (!wire.flag(marker) || !wire.bits(low, sequence_bits) || !wire.number(gap, 1) ||
      gap >= history) {
    return malformed();
  }
  // It is within `history` of a packet that we have, so the nearest number with these bits is it.
  const Sequence oldest = received.latest() - sequence_span + history + 1;
  const Sequence sequence = oldest + (low - oldest) % sequence_span;
  const Context* const baseline = received.context_of(sequence - gap - 1);
  if (baseline == nullptr || !received.is_new(sequence)) return StalePacket{};
  return read_state(wire, sequence, *baseline);
}

Result<ServerPacket> read_precache(WireReader& wire) {
  PrecachePacket packet;
  std::uint8_t count = 0;
  if (!wire.bits(count, 8)) return malformed();
  packet.entries.resize(count);
  for (auto& entry : packet.entries) {
    if (!describe(wire, entry)) return malformed();
  }
  return wire.at_end() ? Result<ServerPacket>{std::move(packet)} : malformed();
}

}  // namespace

void StateWriter::begin(Sequence sequence, Time time, const std::optional<Baseline>& baseline) {
  if (baseline) {
    wire_.rewind({});
    wire_.flag(true);
    wire_.bits(sequence, sequence_bits);
    wire_.number(sequence - baseline->sequence - 1, 1);
  } else {
    write_preamble(wire_, Kind::state);
    wire_.number(sequence, 8);
  }
  context_ = baseline ? baseline->context : Context{};
  (void)time_from(wire_, time, context_.time, 2 * latest_time);
  context_.time = time;
}

bool StateWriter::add(const Message& message) {
  const WireWriter::Mark mark = wire_.mark();
  Context context = context_;
  wire_.number(message.index() == 0 ? 0 : message.index() + 1, 0);
  const bool valid =
      std::visit([&](const auto& m) { return m.describe(wire_, m, context); }, message);
  if (!valid || wire_.bit_count() + end_code_bits > max_packet_size * 8) {
    wire_.rewind(mark);
    return false;
  }
  context_ = context;
  return true;
}

Packet StateWriter::finish() {
  wire_.number(1, 0);
  return wire_.finish();
}

void ReceivedPackets::add(const StatePacket& packet) {
  if (packet.sequence > latest_) {
    received_ <<= std::min<Sequence>(packet.sequence - latest_, history);
    latest_ = packet.sequence;
  }
  received_.set(latest_ - packet.sequence);
  contexts_[packet.sequence % history] = packet.context;
}

bool ReceivedPackets::is_new(Sequence sequence) const {
  return sequence > latest_ ||
         (sequence > 0 && latest_ - sequence < history && !received_[latest_ - sequence]);
}

const Context* ReceivedPackets::context_of(Sequence sequence) const {
  const bool held =
      sequence <= latest_ && latest_ - sequence < history && received_[latest_ - sequence];
  return held ? &contexts_[sequence % history] : nullptr;
}

Result<ServerPacket> read_server_packet(Packet packet, const ReceivedPackets& received) {
  if (auto sized = check_size(packet); !sized) return fail(sized.error());
  WireReader wire{packet};
  if ((packet[0] & 1) != 0) return read_state_with_baseline(wire, received);

  const auto kind = read_preamble(wire);
  if (!kind) return fail(kind.error());
  if (*kind == Kind::music && packet.size() > 3)
    return MusicPacket{packet.subspan(3), packet[2] != 0};
  if (*kind == Kind::precache) return read_precache(wire);
  if (ParcelPacket parcels; *kind == Kind::parcels && read_parcels(wire, parcels)) return parcels;
  if (Notice notice; *kind == Kind::notice && describe_any(wire, notice) && wire.at_end())
    return notice;
  Sequence sequence = 0;
  if (*kind != Kind::state || !wire.number(sequence, 8) || sequence >> 62 != 0) return malformed();
  return received.is_new(sequence) ? read_state(wire, sequence, {}) : StalePacket{};
}

Result<ClientPacket> read_client_packet(Packet packet) {
  WireReader wire{packet};
  const auto kind = check_size(packet).and_then([&] { return read_preamble(wire); });
  if (!kind) return fail(kind.error());
  if (Report report; *kind == Kind::report && describe_report(wire, report) && wire.at_end())
    return report;
  ArchiveReader archive{packet.subspan(2)};
  if (MusicAck ack; *kind == Kind::music_ack && describe_ack(archive, ack) && archive.at_end())
    return ack;
  if (FateReport fates; *kind == Kind::fates && describe_fates(wire, fates) && wire.at_end())
    return fates;
  if (LengthReport length; *kind == Kind::length && describe_length(wire, length) && wire.at_end())
    return length;
  if (ParcelPacket parcels; *kind == Kind::parcels && read_parcels(wire, parcels)) return parcels;
  if (Request request; *kind == Kind::request && describe_any(wire, request) && wire.at_end())
    return request;
  return malformed();
}

Result<Relayed> read_relayed(Packet packet) {
  WireReader wire{packet};
  const auto kind = check_size(packet).and_then([&] { return read_preamble(wire); });
  if (!kind) return fail(kind.error());
  Relayed relayed;
  if (*kind == Kind::relayed && Relayed::describe(wire, relayed) && wire.at_end()) return relayed;
  return malformed();
}

Packet write_packet(WireWriter& wire, const Relayed& relayed) {
  write_preamble(wire, Kind::relayed);
  (void)Relayed::describe(wire, relayed);
  return wire.finish();
}

Packet write_packet(WireWriter& wire, const Request& request) {
  write_preamble(wire, Kind::request);
  (void)describe_any(wire, request);
  return wire.finish();
}

Packet write_packet(WireWriter& wire, const Notice& notice) {
  write_preamble(wire, Kind::notice);
  (void)describe_any(wire, notice);
  return wire.finish();
}

void begin_parcel_packet(WireWriter& wire) { write_preamble(wire, Kind::parcels); }

std::vector<std::vector<std::uint8_t>> write_digests(const Digest& digest) {
  constexpr std::size_t capacity = (max_packet_size - 4) * 8;
  std::vector<std::vector<std::uint8_t>> packets;
  WireWriter wire;
  Digest part{digest.afresh, digest.is_answer};
  std::size_t bits = 0;
  const auto finish = [&] {
    const Packet packet = write_packet(wire, Notice{std::exchange(part, {})});
    packets.emplace_back(packet.begin(), packet.end());
    bits = 0;
  };
  for (const Listing& listing : digest.listings) {
    wire.rewind({});
    (void)Listing::describe(wire, listing);
    const std::size_t size = wire.bit_count();
    if (bits + size > capacity || part.listings.size() == Digest::most_listings) finish();
    part.listings.push_back(listing);
    bits += size;
  }
  finish();
  return packets;
}

Packet write_packet(WireWriter& wire, const MusicPacket& packet) {
  write_preamble(wire, Kind::music);
  wire.bits(packet.continues, 8);
  for (const std::uint8_t byte : packet.bytes) wire.bits(byte, 8);
  return wire.finish();
}

Packet write_packet(WireWriter& wire, const MusicAck& ack) {
  ArchiveWriter archive;
  (void)describe_ack(archive, ack);
  write_preamble(wire, Kind::music_ack);
  for (const std::uint8_t byte : archive.bytes) wire.bits(byte, 8);
  return wire.finish();
}

Packet write_packet(WireWriter& wire, const FateReport& report) {
  write_preamble(wire, Kind::fates);
  describe_fates(wire, report);
  return wire.finish();
}

Packet write_packet(WireWriter& wire, const LengthReport& report) {
  write_preamble(wire, Kind::length);
  describe_length(wire, report);
  return wire.finish();
}

Packet write_packet(WireWriter& wire, const PrecachePacket& packet) {
  write_preamble(wire, Kind::precache);
  wire.bits(packet.entries.size(), 8);
  for (const auto& entry : packet.entries) describe(wire, entry);
  return wire.finish();
}

Packet write_packet(WireWriter& wire, const Report& report) {
  write_preamble(wire, Kind::report);
  describe_report(wire, report);
  return wire.finish();
}

}  // namespace earshot::protocol

#include "net/state_channel.hpp"

namespace earshot::protocol {
namespace {

using Header = std::optional<StateHeader>;

// A state packet with a baseline starts with a 1 bit instead.
constexpr PacketKind self_contained = first_kind;
constexpr int sequence_bits = 14;
constexpr Sequence sequence_span = Sequence{1} << sequence_bits;

Result<Header> read_time(WireReader& wire, Sequence sequence, const Context& baseline) {
  StateHeader header{sequence, baseline};
  Time& time = header.context.time;
  if (!time_from(wire, time, baseline.time, 2 * latest_time) ||
      std::chrono::abs(time) > latest_time) {
    return malformed();
  }
  return header;
}

Result<Header> read_with_baseline(WireReader& wire, const ReceivedPackets& received) {
  bool marker = false;
  Sequence low = 0;
  Sequence gap = 0;
  if (!wire.flag(marker) || !wire.bits(low, sequence_bits) || !wire.number(gap, 1) ||
      gap >= history) {
    return malformed();
  }
  // The packet is within `history` of a received one, so take the nearest number with these bits.
  const Sequence oldest = received.latest() - sequence_span + history + 1;
  const Sequence sequence = oldest + (low - oldest) % sequence_span;
  const Context* const baseline = received.context_of(sequence - gap - 1);
  if (baseline == nullptr || !received.is_new(sequence)) return std::nullopt;
  return read_time(wire, sequence, *baseline);
}

}  // namespace

void StateWriter::begin(Sequence sequence, Time time, const std::optional<StateHeader>& baseline) {
  if (baseline) {
    assert(baseline->sequence < sequence && sequence - baseline->sequence <= history);
    wire_.rewind({});
    wire_.flag(true);
    wire_.bits(sequence, sequence_bits);
    wire_.number(sequence - baseline->sequence - 1, 1);
  } else {
    write_preamble(wire_, self_contained);
    wire_.number(sequence, 8);
  }
  context_ = baseline ? baseline->context : Context{};
  (void)time_from(wire_, time, context_.time, 2 * latest_time);
  context_.time = time;
}

Packet StateWriter::finish() {
  wire_.number(end_code, 0);
  return wire_.finish();
}

void ReceivedPackets::add(const StateHeader& packet) {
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

bool is_state_packet(Packet packet) {
  return !packet.empty() && (packet[0] % 2 == 1 || PacketKind{packet[0]} == self_contained);
}

Result<Header> read_state_header(Packet packet, WireReader& wire, const ReceivedPackets& received) {
  assert(is_state_packet(packet));
  if (auto sized = check_size(packet); !sized) return fail(sized.error());
  if (packet[0] % 2 == 1) return read_with_baseline(wire, received);
  if (const auto kind = read_preamble(wire); !kind) return fail(kind.error());
  Sequence sequence = 0;
  if (!wire.number(sequence, 8) || sequence >> 62 != 0) return malformed();
  return received.is_new(sequence) ? read_time(wire, sequence, {}) : std::nullopt;
}

}  // namespace earshot::protocol

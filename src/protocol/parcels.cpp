#include "protocol/parcels.hpp"

#include "protocol/packets.hpp"

namespace earshot::protocol {
namespace {

using namespace std::chrono_literals;

constexpr Time receipts_interval = 20ms;
constexpr int early_tries = 3;

bool describe_receipts(WireWriter& wire, const Receipts& receipts) {
  std::size_t count = receipts.beyond.none() ? 0 : Receipts::window;
  while (count > 0 && !receipts.beyond[count - 1]) --count;
  wire.number(receipts.through, 8);
  wire.number(count, 0);
  for (std::size_t bit = 0; bit < count; ++bit) wire.flag(receipts.beyond[bit]);
  return true;
}

bool describe_receipts(WireReader& wire, Receipts& receipts) {
  std::size_t count = 0;
  if (!wire.number(receipts.through, 8) || !wire.number(count, 0) || count > Receipts::window)
    return false;
  for (std::size_t bit = 0; bit < count; ++bit) {
    bool arrived = false;
    if (!wire.flag(arrived)) return false;
    receipts.beyond[bit] = arrived;
  }
  return true;
}

}  // namespace

bool read_parcels(WireReader& wire, ParcelPacket& packet) {
  if (!describe_receipts(wire, packet.receipts)) return false;
  std::uint64_t previous = 0;
  for (bool more = false; wire.flag(more);) {
    if (!more) return wire.at_end();
    Parcel& parcel = packet.parcels.emplace_back();
    if (!following(wire, parcel.number, previous, 6) || !wire.number(parcel.ticket, 4)) break;
    wire.align();
    if (!describe_any(wire, parcel.piece)) break;
    wire.align();
  }
  return false;
}

Packed::Packed(const Piece& piece, bool is_pressing) {
  WireWriter wire;
  (void)describe_any(wire, piece);
  const Packet written = wire.finish();
  bytes = std::make_shared<std::vector<std::uint8_t>>(written.begin(), written.end());
  urgent = is_pressing ||
           !(std::holds_alternative<ChunkBytes>(piece) || std::holds_alternative<Spot>(piece));
}

void ParcelChannel::post(Ticket ticket, const Packed& packed) {
  unanswered_.push_back({++posted_, ticket, packed});
  next_due_ = Time::min();
}

void ParcelChannel::Outgoing::note_try(Time now, Pace pace) {
  const bool is_mid_burst = ++tries % early_tries != 0 && packed.urgent;
  due = now + (is_mid_burst ? pace.repeat_after : std::nullopt).value_or(pace.resend_after);
}

void ParcelChannel::flush(Time now, Pace pace, WireWriter& wire,
                          const std::function<void(Packet)>& send) {
  int packets = 0;
  bool is_open = false;
  std::uint64_t previous = 0;
  const auto open = [&] {
    begin_parcel_packet(wire);
    is_open = describe_receipts(wire, received_);
    previous = 0;
  };
  const auto close = [&] {
    wire.flag(false);
    is_open = receipts_owed_ = false;
    next_receipts_ = now + receipts_interval;
    ++packets;
    send(wire.finish());
  };

  if (now >= next_due_) {
    next_due_ = Time::max();
    for (Outgoing& parcel : unanswered_) {
      if (parcel.number >= unanswered_.front().number + Receipts::window) break;
      constexpr std::size_t longest_heading = 36;
      const std::size_t size = parcel.packed.bytes->size() + longest_heading;
      if (parcel.due <= now && is_open && wire.bit_count() / 8 + size > max_packet_size) close();
      if (parcel.due <= now && packets < pace.most_packets) {
        if (!is_open) open();
        wire.flag(true);
        (void)following(wire, parcel.number, previous, 6);
        wire.number(parcel.ticket, 4);
        wire.append(*parcel.packed.bytes);
        parcel.note_try(now, pace);
      }
      next_due_ = std::min(next_due_, parcel.due);
    }
  }
  if (!is_open && receipts_owed_ && now >= next_receipts_) open();
  if (is_open) close();
}

void ParcelChannel::take(const ParcelPacket& packet,
                         const std::function<bool(const Parcel&)>& accept) {
  const bool was_held_back =
      !unanswered_.empty() && posted_ - unanswered_[0].number >= Receipts::window;
  std::erase_if(unanswered_, [&](const Outgoing& parcel) {
    return parcel.tries > 0 && packet.receipts.has(parcel.number);
  });
  if (was_held_back) next_due_ = Time::min();

  for (const Parcel& parcel : packet.parcels) {
    receipts_owed_ = true;
    const std::uint64_t bit = parcel.number - received_.through - 1;
    if (received_.has(parcel.number) || bit >= Receipts::window || !accept(parcel)) continue;
    received_.beyond[bit] = true;
    for (; received_.beyond[0]; received_.beyond >>= 1) ++received_.through;
  }
}

}  // namespace earshot::protocol

#include "net/acked_channel.hpp"

namespace earshot::protocol {

void AckedChannel::post(NetSoundId net_id, const EncodedPayload& encoded) {
  unacked_.push_back({++posted_, net_id, encoded});
  next_due_ = Time::min();
}

void AckedChannel::flush(Time now, const ResendPolicy& policy, WireWriter& wire,
                         const std::function<void(Packet)>& send, int max_packets) {
  constexpr Time ack_interval = std::chrono::milliseconds{20};
  constexpr std::size_t max_header_size = 36;
  int packets = 0;
  bool is_open = false;
  std::uint64_t previous = 0;
  const auto open = [&] {
    write_preamble(wire, kind_);
    is_open = AckBits::describe(wire, received_);
    previous = 0;
  };
  const auto close = [&] {
    wire.flag(false);
    is_open = owes_acks_ = false;
    next_acks_ = now + ack_interval;
    ++packets;
    send(wire.finish());
  };

  if (now >= next_due_) {
    next_due_ = Time::max();
    for (auto& [number, net_id, encoded, resends] : unacked_) {
      if (number >= unacked_.front().number + AckBits::window) break;
      const ResendPolicy own = encoded.urgent ? policy : ResendPolicy{policy.timeout};
      const bool is_due = resends.next_due(own) <= now;
      const std::size_t size = encoded.bytes->size() + max_header_size;
      if (is_due && is_open && wire.bit_count() / 8 + size > max_packet_size) close();
      if (is_due && packets < max_packets) {
        if (!is_open) open();
        wire.flag(true);
        (void)following(wire, number, previous, 6);
        wire.number(net_id, 4);
        wire.bytes(*encoded.bytes);
        resends.note_sent(now);
      }
      next_due_ = std::min(next_due_, resends.next_due(own));
    }
  }
  if (!is_open && owes_acks_ && now >= next_acks_) open();
  if (is_open) close();
}

void AckedChannel::handle(const AckBits& acks) {
  // Messages beyond the window may now be sent.
  if (!unacked_.empty() && posted_ - unacked_[0].number >= AckBits::window) next_due_ = Time::min();
  std::erase_if(unacked_, [&](const Outgoing& message) {
    return message.resends.was_sent() && acks.has(message.number);
  });
}

}  // namespace earshot::protocol

#pragma once

// The acknowledged channel is for messages that must all arrive, but must not wait for each other
// as reliable packets do. They are numbered, and resent in unreliable packets until acknowledged.

#include <bitset>
#include <functional>
#include <memory>
#include <vector>

#include "net/packet_format.hpp"
#include "net/resend_state.hpp"

namespace earshot::protocol {

/// Which messages have arrived.
struct AckBits {
  /// No message is sent that lies more than this past the first one that is missing.
  static constexpr std::size_t window = 512;

  std::uint64_t through = 0;   ///< All messages up to this number have arrived. The first is 1.
  std::bitset<window> beyond;  ///< Bit n is message `through + 1 + n`.

  [[nodiscard]] bool has(std::uint64_t number) const {
    return number <= through || (number - through <= window && beyond[number - through - 1]);
  }

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    std::size_t count = m.beyond.none() ? 0 : window;
    while (count > 0 && !m.beyond[count - 1]) --count;
    if (!wire.number(m.through, 8) || !wire.number(count, 0) || count > window) return false;
    for (std::size_t bit = 0; bit < count; ++bit) {
      bool arrived = m.beyond[bit];
      if (!wire.flag(arrived)) return false;
      if constexpr (Wire::reading) m.beyond[bit] = arrived;
    }
    return true;
  }
};

/// `Payload` is a variant of a feature's messages.
template <class Payload>
struct AckedMessage {
  std::uint64_t number = 0;
  NetSoundId net_id = 0;
  Payload payload;
};

/// Unreliable, from either side. `AckedChannel::flush` writes it.
template <class Payload>
struct AckedPacket {
  AckBits acks;
  std::vector<AckedMessage<Payload>> messages;

  [[nodiscard]] static bool describe(WireReader& wire, AckedPacket& m) {
    if (!AckBits::describe(wire, m.acks)) return false;
    std::uint64_t previous = 0;
    for (bool more = false; wire.flag(more); wire.align()) {
      if (!more) return true;
      auto& message = m.messages.emplace_back();
      if (!following(wire, message.number, previous, 6) || !wire.number(message.net_id, 4)) break;
      wire.align();
      if (!describe_any(wire, message.payload)) break;
    }
    return false;
  }
};

/// A payload that has been written once, for any number of recipients.
struct EncodedPayload {
  std::shared_ptr<const std::vector<std::uint8_t>> bytes;
  bool urgent = false;  ///< An urgent payload gets the resend policy's spare copies.
};

/// One end of the channel.
class AckedChannel {
 public:
  explicit AckedChannel(PacketKind kind) : kind_{kind} {}

  void post(NetSoundId net_id, const EncodedPayload& encoded);
  /// Sends the messages that are due, and acknowledgements. The limit on packets spreads a
  /// newcomer's backlog over a few ticks, and keeps a dead link from being flooded.
  void flush(Time now, const ResendPolicy& policy, WireWriter& wire,
             const std::function<void(Packet)>& send, int max_packets = 8);
  /// Forces an acknowledgement at the next flush that may send one, to show this end is alive.
  void owe_acks() { owes_acks_ = true; }

  /// Offers each new message to `accept`. A refused message is not acknowledged, so is resent.
  template <class Payload, class Accept>
  void handle(const AckedPacket<Payload>& packet, const Accept& accept) {
    handle(packet.acks);
    for (const AckedMessage<Payload>& message : packet.messages) {
      owes_acks_ = true;
      const std::uint64_t bit = message.number - received_.through - 1;
      if (received_.has(message.number) || bit >= AckBits::window || !accept(message)) continue;
      received_.beyond[bit] = true;
      for (; received_.beyond[0]; received_.beyond >>= 1) ++received_.through;
    }
  }

  [[nodiscard]] bool is_idle() const { return unacked_.empty() && !owes_acks_; }
  [[nodiscard]] std::size_t unacked() const { return unacked_.size(); }
  [[nodiscard]] std::uint64_t received_through() const { return received_.through; }

 private:
  struct Outgoing {
    std::uint64_t number;
    NetSoundId net_id;
    EncodedPayload encoded;
    ResendState resends{};
  };

  void handle(const AckBits& acks);

  PacketKind kind_;
  std::vector<Outgoing> unacked_;  // In order of number.
  std::uint64_t posted_ = 0;
  Time next_due_ = Time::max(), next_acks_ = Time::min();
  AckBits received_;
  bool owes_acks_ = false;
};

}  // namespace earshot::protocol

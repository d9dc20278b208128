#pragma once

// The state channel carries numbered, unreliable packets from the server. Their messages are coded
// against an acknowledged packet, and a feature sends its latest state again until one arrives.
//
// A message has a `code`, which is shorter if it is smaller, and a `describe` that takes a
// `Context`.

#include <bitset>
#include <tuple>
#include <vector>

#include "net/delta_context.hpp"
#include "net/packet_format.hpp"

namespace earshot::protocol {

/// Numbers a client's state packets from 1.
using Sequence = std::uint64_t;
/// How many packets both sides remember.
inline constexpr std::size_t history = 256;
/// A client refuses packets this much older than its newest, which bounds what it must remember.
inline constexpr Time oldest_packet = std::chrono::seconds{5};
inline constexpr std::size_t end_code = 1;

struct StateHeader {
  Sequence sequence = 0;
  Context context;  ///< The context at the end of the packet.
};

/// Each of `Families` is a variant of one feature's messages.
template <class... Families>
struct StatePacketOf : StateHeader {
  std::tuple<std::vector<Families>...> lists;

  template <class Family>
  [[nodiscard]] const std::vector<Family>& messages() const {
    return std::get<std::vector<Family>>(lists);
  }

  /// Reads what follows the header.
  [[nodiscard]] bool read_messages(WireReader& wire) {
    // Two equal codes would carry, and leave fewer bits set.
    static_assert(std::popcount((sum_of_code_bits(std::type_identity<Families>{}) + ... +
                                 (1U << end_code))) == (std::variant_size_v<Families> + ... + 1));
    for (std::size_t code = 0; wire.number(code, 0);) {
      if (code == end_code) return wire.at_end();
      if (!(read_message(wire, code, std::get<std::vector<Families>>(lists)) || ...)) break;
    }
    return false;
  }

 private:
  template <class... Messages>
  static constexpr unsigned sum_of_code_bits(
      std::type_identity<std::variant<Messages...>> /*type*/) {
    return ((1U << Messages::code) + ...);
  }
  template <class... Messages>
  bool read_message(WireReader& wire, std::size_t code,
                    std::vector<std::variant<Messages...>>& list) {
    return (
        (code == Messages::code &&
         Messages::describe(
             wire, std::get<Messages>(list.emplace_back(std::in_place_type<Messages>)), context)) ||
        ...);
  }
};

/// Builds one state packet after another.
class StateWriter {
 public:
  /// The baseline must be acknowledged, and less than `history` packets old.
  void begin(Sequence sequence, Time time, const std::optional<StateHeader>& baseline);
  /// False, with nothing added, if the packet is too full.
  template <class Message>
  [[nodiscard]] bool add(const Message& message) {
    constexpr std::size_t end_code_bits = 2;
    const WireWriter::Mark mark = wire_.mark();
    Context context = context_;
    wire_.number(Message::code, 0);
    if (!Message::describe(wire_, message, context) ||
        wire_.bit_count() + end_code_bits > max_packet_size * 8) {
      wire_.rewind(mark);
      return false;
    }
    context_ = context;
    return true;
  }
  [[nodiscard]] Packet finish();
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] std::size_t size() const { return wire_.bit_count() / 8; }

 private:
  WireWriter wire_;
  Context context_;
};

/// What a client remembers of the state packets that it has read.
class ReceivedPackets {
 public:
  void add(const StateHeader& packet);
  [[nodiscard]] Sequence latest() const { return latest_; }
  [[nodiscard]] const std::bitset<history>& received() const { return received_; }
  /// False for a duplicate, or for a packet too old to tell.
  [[nodiscard]] bool is_new(Sequence sequence) const;
  [[nodiscard]] const Context* context_of(Sequence sequence) const;

 private:
  Sequence latest_ = 0;
  std::bitset<history> received_;
  std::array<Context, history> contexts_{};
};

[[nodiscard]] bool is_state_packet(Packet packet);
/// Empty for a packet that is a duplicate, or arrives after too many later packets.
[[nodiscard]] Result<std::optional<StateHeader>> read_state_header(Packet packet, WireReader& wire,
                                                                   const ReceivedPackets& received);

}  // namespace earshot::protocol

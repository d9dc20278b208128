#pragma once

#include "protocol/fields.hpp"

namespace earshot::protocol {

/// The last value of each kind that was sent, against which the next is coded. A packet starts
/// from the context at the end of one that the client has acknowledged.
struct alignas(64) Context {
  Time time{0};          ///< Of the packet.
  Time other_anchor{0};  ///< Of the last sound that did not begin at its packet's time.
  Point point;
  std::uint64_t described_ticket = 0, other_ticket = 0;
  EntityId entity{};
  Time travel{0};
};

}  // namespace earshot::protocol

#pragma once

#include "net/fields.hpp"

namespace earshot::protocol {

/// The last value of each kind that was sent, against which the next is coded. A packet starts
/// from the context at the end of one that the client has acknowledged.
struct alignas(64) Context {
  Time time{0};        ///< The packet's time.
  Time other_time{0};  ///< The last time coded that differed from its packet's time.
  Point point;
  std::uint16_t key = 0;                ///< Of a named value.
  NetSoundId new_id = 0, other_id = 0;  ///< New ids count up, so they have a context of their own.
  EntityId entity{};
  Time travel{0};
};

}  // namespace earshot::protocol

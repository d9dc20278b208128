#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace earshot {

inline constexpr std::size_t max_packet_size = 1200;

/// Bytes for the host to carry, whole. They are valid only during the call that passes them.
using Packet = std::span<const std::uint8_t>;

enum class Delivery : std::uint8_t {
  unreliable,  ///< May be lost, repeated or reordered, and may overtake reliable packets.
  reliable,    ///< Must arrive once and in order.
};

}  // namespace earshot

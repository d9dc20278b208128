#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace earshot {

/// The size of the largest packet that Earshot sends, in bytes.
inline constexpr std::size_t max_packet_size = 1200;

/// A packet, which the host must deliver in one piece. The bytes are valid only during the call
/// that passes them.
using Packet = std::span<const std::uint8_t>;

/// The guarantee that a packet needs from the host's transport.
enum class Delivery : std::uint8_t {
  unreliable,  ///< The packet may be lost, duplicated or reordered, and may overtake reliable ones.
  reliable,    ///< The packet must arrive exactly once, and in order.
};

}  // namespace earshot

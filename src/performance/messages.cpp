#include "performance/messages.hpp"

namespace earshot::protocol {

EncodedPayload encode(const Payload& payload, bool is_urgent) {
  WireWriter wire;
  (void)describe_any(wire, payload);
  const Packet written = wire.finish();
  return {std::make_shared<std::vector<std::uint8_t>>(written.begin(), written.end()),
          is_urgent || !(std::holds_alternative<ChunkBytes>(payload) ||
                         std::holds_alternative<PerformerPosition>(payload))};
}

std::vector<std::vector<std::uint8_t>> write_registry_updates(const RegistryUpdate& digest) {
  constexpr std::size_t capacity = (max_packet_size - 4) * 8;
  std::vector<std::vector<std::uint8_t>> packets;
  WireWriter wire;
  RegistryUpdate part{digest.afresh, digest.is_answer};
  std::size_t bits = 0;
  const auto finish = [&] {
    const Packet packet = write_packet(wire, Notice{std::exchange(part, {})});
    packets.emplace_back(packet.begin(), packet.end());
    bits = 0;
  };
  for (const RegistryEntry& listing : digest.listings) {
    wire.rewind({});
    (void)RegistryEntry::describe(wire, listing);
    const std::size_t size = wire.bit_count();
    if (bits + size > capacity || part.listings.size() == RegistryUpdate::most_listings) finish();
    part.listings.push_back(listing);
    bits += size;
  }
  finish();
  return packets;
}

}  // namespace earshot::protocol

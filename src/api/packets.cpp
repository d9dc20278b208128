#include "api/packets.hpp"

namespace earshot::protocol {

Result<ServerPacket> read_server_packet(Packet packet, const ReceivedPackets& received) {
  if (!is_state_packet(packet)) return read_packet<ServerPacket>(packet);
  WireReader wire{packet};
  const auto header = read_state_header(packet, wire, received);
  if (!header) return fail(header.error());
  const std::optional<StateHeader>& fresh = *header;
  if (!fresh) return StalePacket{};
  StatePacket state{*fresh};
  if (!state.read_messages(wire)) return malformed();
  return state;
}

Result<ClientPacket> read_client_packet(Packet packet) { return read_packet<ClientPacket>(packet); }

}  // namespace earshot::protocol

#pragma once

#include "api/packets.hpp"
#include "bench.hpp"

namespace earshot::bench {

/// A client that reads and acknowledges every packet but mixes nothing, so that thousands fit.
class PacketReader {
 public:
  [[nodiscard]] std::vector<protocol::EffectMessage> read(Packet packet) {
    auto state =
        std::get<protocol::StatePacket>(protocol::read_server_packet(packet, received_).value());
    received_.add(state);
    return std::move(std::get<std::vector<protocol::EffectMessage>>(state.lists));
  }

  [[nodiscard]] Packet report(WireWriter& wire) const {
    return protocol::write_packet(wire, protocol::Report{received_.latest(), received_.received()});
  }

 private:
  protocol::ReceivedPackets received_;
};

}  // namespace earshot::bench

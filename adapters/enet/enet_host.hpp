#pragma once

// What both ends of the transport share.

#include <enet/enet.h>

#include <algorithm>
#include <string>

#include "earshot/enet.hpp"

namespace earshot::enet {

/// ENet hands this to the server with each connection, which tells Earshot's from any other.
inline constexpr enet_uint32 greeting = 0x45415231;

enum Channel : enet_uint8 { unreliable_channel, reliable_channel, control_channel, channel_count };

/// The first byte of everything on the control channel. The rest is text.
enum class Control : char { join = 'J', accepted = 'A', refused = 'R', message = 'M' };

class Host {
 public:
  /// With no address it only connects.
  Host(const ENetAddress* address, std::size_t peers)
      : host_{enet_initialize() == 0 ? enet_host_create(address, peers, channel_count, 0, 0)
                                     : nullptr} {
    if (host_ == nullptr) return;
    // By default a peer may make ENet hold 32 MB.
    host_->maximumPacketSize = max_packet_size;
    host_->maximumWaitingData = 1 << 20;
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  ~Host() {
    if (host_ != nullptr) {
      enet_host_flush(host_);
      for (std::size_t i = 0; i < host_->peerCount; ++i)
        enet_peer_disconnect_now(&host_->peers[i], 0);
      enet_host_destroy(host_);
    }
    enet_deinitialize();
  }

  [[nodiscard]] ENetHost* get() const { return host_; }

  /// Handles a bounded number of events, so that a flood cannot keep the caller here.
  template <class Handle>
  void poll(Time timeout, const Handle& handle) {
    constexpr int most_events = 16'384;
    auto wait = static_cast<enet_uint32>(std::clamp<std::int64_t>(
        std::chrono::ceil<std::chrono::milliseconds>(timeout).count(), 0, 60'000));
    ENetEvent event{};
    for (int i = 0; i < most_events && enet_host_service(host_, &event, wait) > 0; ++i, wait = 0) {
      const std::unique_ptr<ENetPacket, void (*)(ENetPacket*)> owner{event.packet,
                                                                     enet_packet_destroy};
      handle(event);
    }
    enet_host_flush(host_);
  }

 private:
  ENetHost* host_;
};

inline void prepare(ENetPeer* peer) {
  // ENet would drop unreliable packets of its own accord whenever the round trip wavers.
  enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                               ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
  enet_peer_timeout(peer, 0, 5'000, 10'000);
}

inline void send(ENetPeer* peer, Channel channel, const void* bytes, std::size_t size) {
  ENetPacket* const packet = enet_packet_create(
      bytes, size,
      channel == unreliable_channel ? ENET_PACKET_FLAG_UNSEQUENCED : ENET_PACKET_FLAG_RELIABLE);
  if (packet != nullptr && enet_peer_send(peer, channel, packet) != 0) enet_packet_destroy(packet);
}

inline void send(ENetPeer* peer, Delivery delivery, Packet packet) {
  send(peer, delivery == Delivery::reliable ? reliable_channel : unreliable_channel, packet.data(),
       packet.size());
}

inline void send(ENetPeer* peer, Control kind, std::string_view text) {
  std::string bytes(1, static_cast<char>(kind));
  bytes += text.substr(0, max_packet_size - 1);
  send(peer, control_channel, bytes.data(), bytes.size());
}

[[nodiscard]] inline Packet bytes_of(const ENetEvent& event) {
  return {event.packet->data, event.packet->dataLength};
}

[[nodiscard]] inline bool is_control(const ENetEvent& event, Control kind) {
  return event.channelID == control_channel && !bytes_of(event).empty() &&
         bytes_of(event)[0] == static_cast<enet_uint8>(kind);
}

[[nodiscard]] inline std::string control_text(const ENetEvent& event) {
  return {bytes_of(event).begin() + 1, bytes_of(event).end()};
}

[[nodiscard]] inline Result<void> check_name(const std::string& name) {
  if (!name.empty() && name.size() <= max_player_name && printable(name) == name) return {};
  return fail(Errc::bad_name, "a player's name must be 1 to 64 bytes of plain text");
}

}  // namespace earshot::enet

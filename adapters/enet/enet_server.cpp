#include <fmt/format.h>

#include <cerrno>
#include <map>
#include <system_error>

#include "enet_host.hpp"

namespace earshot {
namespace {

using Clock = std::chrono::steady_clock;
using enet::Control;

/// How long a connection may hold a place while it is not a player's.
constexpr std::chrono::seconds grace{5};

}  // namespace

class EnetServer::Impl {
 public:
  Impl(EnetServerOptions chosen, const ENetAddress& address)
      : options{std::move(chosen)}, host{&address, options.max_players} {}

  void poll(Time timeout) {
    host.poll(timeout, [this](const ENetEvent& event) { handle(event); });
    std::erase_if(strangers, [now = Clock::now()](const auto& stranger) {
      if (now < stranger.second.deadline) return false;
      enet_peer_disconnect_now(stranger.first, 0);
      return true;
    });
  }

  void handle(const ENetEvent& event) {
    ENetPeer* const peer = event.peer;
    const auto known = ids.find(peer);
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      enet::prepare(peer);
      strangers[peer] = {Clock::now() + grace};
      if (event.data != enet::greeting)
        turn_away(peer, "this is an Earshot server, of another version");
    } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
      strangers.erase(peer);
      if (known != ids.end()) options.on_leave(forget(peer));
    } else if (known != ids.end() && enet::is_control(event, Control::message)) {
      if (options.on_message) options.on_message(known->second, enet::control_text(event));
    } else if (known != ids.end()) {
      options.on_packet(known->second, enet::bytes_of(event));
    } else if (enet::is_control(event, Control::join) && strangers.contains(peer) &&
               !strangers[peer].turned_away) {
      admit(peer, enet::control_text(event));
    }
  }

  void admit(ENetPeer* peer, const std::string& name) {
    const auto id = enet::check_name(name).and_then([&] { return options.identify(name); });
    if (!id || peers.contains(*id)) {
      turn_away(peer, id ? fmt::format("{} is connected already", name) : id.error().message);
      return;
    }
    strangers.erase(peer);
    peers[*id] = peer;
    ids[peer] = *id;
    enet::send(peer, Control::accepted, "");
    options.on_join(*id, name);
  }

  void turn_away(ENetPeer* peer, std::string_view reason) {
    enet::send(peer, Control::refused, reason);
    enet_peer_disconnect_later(peer, 0);
    strangers[peer] = {Clock::now() + grace, true};
  }

  PlayerId forget(ENetPeer* peer) {
    const PlayerId id = ids.extract(peer).mapped();
    peers.erase(id);
    return id;
  }

  [[nodiscard]] ENetPeer* find(PlayerId id) const {
    const auto found = peers.find(id);
    return found == peers.end() ? nullptr : found->second;
  }

  struct Stranger {
    Clock::time_point deadline;
    bool turned_away = false;
  };

  EnetServerOptions options;
  enet::Host host;
  std::map<PlayerId, ENetPeer*> peers;
  std::map<ENetPeer*, PlayerId> ids;
  std::map<ENetPeer*, Stranger> strangers;
};

Result<EnetServer> EnetServer::listen(EnetServerOptions options) {
  if (!options.identify || !options.on_join || !options.on_packet || !options.on_leave) {
    return fail(Errc::bad_argument, "every callback of EnetServerOptions must be set");
  }
  if (options.max_players < 1 || options.max_players > ENET_PROTOCOL_MAXIMUM_PEER_ID) {
    return fail(Errc::bad_argument, "EnetServerOptions::max_players must be from 1 to 4,095");
  }
  const auto refuse =
      [where = fmt::format("{}:{}", options.address, options.port)](std::string_view why) {
        return fail(Errc::disconnected, fmt::format("cannot listen on {}: {}", where, why));
      };
  ENetAddress address{.port = options.port};
  if (enet_address_set_host_ip(
          &address, options.address == "localhost" ? "127.0.0.1" : options.address.c_str()) != 0) {
    return refuse("that is not an IPv4 address");
  }
  auto impl = std::make_unique<Impl>(std::move(options), address);
  if (impl->host.get() == nullptr) return refuse(std::generic_category().message(errno));
  return EnetServer{std::move(impl)};
}

EnetServer::EnetServer(std::unique_ptr<Impl> impl) : impl_{std::move(impl)} {}
EnetServer::EnetServer(EnetServer&& other) noexcept = default;
EnetServer& EnetServer::operator=(EnetServer&& other) noexcept = default;
EnetServer::~EnetServer() = default;

std::uint16_t EnetServer::port() const { return impl_->host.get()->address.port; }

void EnetServer::poll(Time timeout) { impl_->poll(timeout); }

void EnetServer::send(PlayerId player, Delivery delivery, Packet packet) {
  if (ENetPeer* peer = impl_->find(player)) enet::send(peer, delivery, packet);
}

void EnetServer::send_message(PlayerId player, std::string_view message) {
  if (ENetPeer* peer = impl_->find(player)) enet::send(peer, Control::message, message);
}

void EnetServer::disconnect(PlayerId player, std::string_view reason) {
  if (ENetPeer* peer = impl_->find(player)) {
    impl_->forget(peer);
    impl_->turn_away(peer, reason);
  }
}

}  // namespace earshot

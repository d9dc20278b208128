#include <fmt/format.h>

#include <optional>
#include <utility>
#include <vector>

#include "enet_host.hpp"

namespace earshot {

using enet::Control;

class EnetClient::Impl {
 public:
  explicit Impl(EnetClientOptions options) : options_{std::move(options)}, host_{nullptr, 1} {}

  Result<void> connect() {
    ENetAddress address{.port = options_.port};
    if (host_.get() == nullptr) return failure("no socket could be opened");
    if (enet_address_set_host(&address, options_.host.c_str()) != 0) return failure("no such host");
    peer_ = enet_host_connect(host_.get(), &address, enet::channel_count, enet::greeting);

    using Clock = std::chrono::steady_clock;
    for (const auto deadline = Clock::now() + options_.timeout;
         !accepted_ && !ended_ && Clock::now() < deadline;) {
      host_.poll(std::chrono::milliseconds{10}, [this](const ENetEvent& event) { handle(event); });
    }
    if (!accepted_)
      return failure(ended_.value_or("no answer; is the server running there, and has it room?"));
    return {};
  }

  Result<void> poll(Time timeout) {
    if (!ended_)
      host_.poll(inbox_.empty() ? timeout : Time{0},
                 [this](const ENetEvent& event) { handle(event); });
    for (const auto& [channel, bytes] : std::exchange(inbox_, {})) {
      if (channel != enet::control_channel) {
        options_.on_packet(
            channel == enet::reliable_channel ? Delivery::reliable : Delivery::unreliable, bytes);
      } else if (options_.on_message) {
        options_.on_message(std::string(bytes.begin() + 1, bytes.end()));
      }
    }
    if (ended_) return failure(*ended_);
    return {};
  }

  void send(Delivery delivery, Packet packet) {
    if (ended_) return;
    enet::send(peer_, delivery, packet);
    enet_host_flush(host_.get());  // The server times the link by these.
  }

  void send_message(std::string_view message) {
    if (!ended_) enet::send(peer_, Control::message, message);
  }

 private:
  void handle(const ENetEvent& event) {
    constexpr std::size_t most_before_acceptance = 16'384;
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      enet::prepare(peer_);
      enet::send(peer_, Control::join, options_.name);
    } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
      if (!ended_) ended_ = "the connection was lost";
    } else if (enet::is_control(event, Control::accepted)) {
      accepted_ = true;
    } else if (enet::is_control(event, Control::refused)) {
      ended_ = enet::control_text(event);
    } else if ((event.channelID != enet::control_channel ||
                enet::is_control(event, Control::message)) &&
               (accepted_ || inbox_.size() < most_before_acceptance)) {
      inbox_.emplace_back(event.channelID,
                          std::vector(enet::bytes_of(event).begin(), enet::bytes_of(event).end()));
    }
  }

  [[nodiscard]] tl::unexpected<Error> failure(std::string_view why) const {
    return fail(Errc::disconnected, fmt::format("{}:{}: {}", options_.host, options_.port, why));
  }

  EnetClientOptions options_;
  enet::Host host_;
  ENetPeer* peer_ = nullptr;
  bool accepted_ = false;
  std::optional<std::string> ended_;
  // What comes during `connect` waits here, since the host cannot take it before that returns.
  std::vector<std::pair<enet_uint8, std::vector<std::uint8_t>>> inbox_;
};

Result<EnetClient> EnetClient::connect(EnetClientOptions options) {
  if (!options.on_packet)
    return fail(Errc::bad_argument, "EnetClientOptions::on_packet is not set");
  if (auto checked = enet::check_name(options.name); !checked) return fail(checked.error());
  auto impl = std::make_unique<Impl>(std::move(options));
  return impl->connect().map([&] { return EnetClient{std::move(impl)}; });
}

EnetClient::EnetClient(std::unique_ptr<Impl> impl) : impl_{std::move(impl)} {}
EnetClient::EnetClient(EnetClient&& other) noexcept = default;
EnetClient& EnetClient::operator=(EnetClient&& other) noexcept = default;
EnetClient::~EnetClient() = default;

Result<void> EnetClient::poll(Time timeout) { return impl_->poll(timeout); }

void EnetClient::send(Delivery delivery, Packet packet) { impl_->send(delivery, packet); }

void EnetClient::send_message(std::string_view message) { impl_->send_message(message); }

}  // namespace earshot

#pragma once

// A ready-made transport over UDP, for a game that has none. Link `Earshot::enet`.
// Each object belongs to one thread, and has another of its own that reads the socket between
// polls. Nothing is encrypted, and a name is the only identity.

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "earshot/packet.hpp"
#include "earshot/result.hpp"
#include "earshot/sound.hpp"
#include "earshot/time.hpp"

namespace earshot {

inline constexpr std::size_t max_player_name = 64;
/// A connection is lost when the other end has acknowledged nothing for this long.
inline constexpr Time enet_silence_timeout = std::chrono::seconds{15};
/// The longest that a destructor waits for the other end to acknowledge the last messages.
inline constexpr Time enet_close_timeout = std::chrono::seconds{3};

/// The callbacks run inside `poll`, and may call anything else.
struct EnetServerOptions {
  std::string address = "127.0.0.1";  ///< IPv4. "0.0.0.0" lets other machines in.
  std::uint16_t port = 0;             ///< 0: any that is free.
  std::size_t max_players = 256;      ///< Up to 4,095.

  /// Says who a name is, or refuses it. A player who is connected already is refused in any case.
  std::function<Result<PlayerId>(const std::string& name)> identify{};
  std::function<void(PlayerId, const std::string& name)> on_join{};
  std::function<void(PlayerId, Packet)> on_packet{};
  /// The client left or was lost. `disconnect` does not call this.
  std::function<void(PlayerId)> on_leave{};
  std::function<void(PlayerId, std::string_view)> on_message{};
};

class EnetServer {
 public:
  /// Every callback but `on_message` is required.
  [[nodiscard]] static Result<EnetServer> listen(EnetServerOptions options);
  EnetServer(EnetServer&& other) noexcept;
  EnetServer& operator=(EnetServer&& other) noexcept;
  /// Disconnects every player, as `disconnect` does, and waits until they have been told.
  ~EnetServer();

  [[nodiscard]] std::uint16_t port() const;
  /// Sends what is queued and takes what has come, waiting up to `timeout` for the first of it.
  void poll(Time timeout = Time{0});

  void send(PlayerId player, Delivery delivery, Packet packet);
  /// For the game's own use: reliable, and shorter than `max_packet_size`.
  void send_message(PlayerId player, std::string_view message);
  /// The client's `poll` fails with `reason`, once it has had all that was sent reliably.
  void disconnect(PlayerId player, std::string_view reason);

 private:
  class Impl;
  explicit EnetServer(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

struct EnetClientOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;
  std::string name{};  ///< Plain text of 1 to `max_player_name` bytes.
  Time timeout = std::chrono::seconds{5};

  /// These run inside `poll`. The first is required.
  std::function<void(Delivery, Packet)> on_packet{};
  std::function<void(std::string_view)> on_message{};

  std::stop_token stop{};  ///< Lets another thread make `connect` give up.
};

class EnetClient {
 public:
  /// Waits until the server has accepted or refused the name.
  [[nodiscard]] static Result<EnetClient> connect(EnetClientOptions options);
  EnetClient(EnetClient&& other) noexcept;
  EnetClient& operator=(EnetClient&& other) noexcept;
  /// Waits until the server has all that was sent reliably.
  ~EnetClient();

  /// As the server's. Once the connection has ended it fails, and says why.
  Result<void> poll(Time timeout = Time{0});
  /// Whether the connection has ended with no reason from the server, as after a long outage or a
  /// crash. Connecting again may then work.
  [[nodiscard]] bool was_lost() const;
  void send(Delivery delivery, Packet packet);
  void send_message(std::string_view message);

 private:
  class Impl;
  explicit EnetClient(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot

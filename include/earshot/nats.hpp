#pragma once

#include <functional>
#include <memory>
#include <string>

#include "earshot/packet.hpp"
#include "earshot/result.hpp"

namespace earshot {

/// Carries performances between game servers, through a NATS server. Link `Earshot::nats`.
///
/// Call it from one thread. Only `connect` and the destructor block on the network. While NATS is
/// unreachable or refuses the relay, the relay keeps trying to reconnect, and drops whatever is
/// published meanwhile.
///
///     auto relay = NatsRelay::connect("nats://127.0.0.1:4222");
///     relay->subscribe("earshot.harbour");
///     relay->publish("earshot.harbour", packet);  // From `PerformanceRules::relay`.
///     relay->poll([&](Packet bytes) { server.performances().import(bytes, now); });
class NatsRelay {
 public:
  /// Connects to a URL such as `nats://user:password@host:4222`. It succeeds even if NATS is not
  /// running yet, but fails for an empty URL. While the relay is not connected, `poll` reports the
  /// cause to `on_problem`, and repeats the same cause at most once a minute. No message contains
  /// the password.
  [[nodiscard]] static Result<NatsRelay> connect(
      const std::string& url, std::function<void(const Error&)> on_problem = print_problem);
  NatsRelay(NatsRelay&& other) noexcept;
  NatsRelay& operator=(NatsRelay&& other) noexcept;
  ~NatsRelay();

  /// Starts receiving a subject, which names an area or a party, such as `earshot.harbour`. Fails
  /// with `Errc::bad_name` if the subject is longer than 255 bytes, has spaces or control
  /// characters, or has an empty part between its dots.
  Result<void> subscribe(const std::string& subject);
  /// Stops receiving a subject. A subject that is not subscribed is ignored.
  void unsubscribe(const std::string& subject);
  /// Sends a packet from `PerformanceRules::relay` to the other servers that subscribe to the
  /// subject. Fails as `subscribe` does for a bad subject.
  Result<void> publish(const std::string& subject, Packet bytes);

  /// Calls `receive` for each packet that other servers have published. Pass the packets to
  /// `Performances::import`.
  void poll(const std::function<void(Packet)>& receive);
  /// Returns whether the relay is connected to NATS now.
  [[nodiscard]] bool is_connected() const;

 private:
  class Impl;
  explicit NatsRelay(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot

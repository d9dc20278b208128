#pragma once

#include <functional>
#include <memory>
#include <string>

#include "earshot/packet.hpp"
#include "earshot/result.hpp"

namespace earshot {

/// Carries performances between servers, through a NATS server. Link `Earshot::nats`.
///
/// Call it from one thread. Only `connect` and the destructor wait on the network. While NATS is
/// away or refuses the relay, it keeps trying to reconnect, and what is published meanwhile is
/// dropped.
class NatsRelay {
 public:
  /// Such as `nats://user:password@host:4222`. It succeeds even if NATS is not there yet.
  /// `poll` tells `on_problem` why the relay is not connected, and repeats one cause at most once a
  /// minute. No message holds the password.
  [[nodiscard]] static Result<NatsRelay> connect(
      const std::string& url, std::function<void(const Error&)> on_problem = print_problem);
  NatsRelay(NatsRelay&& other) noexcept;
  NatsRelay& operator=(NatsRelay&& other) noexcept;
  ~NatsRelay();

  /// A subject names an area or a party, such as `earshot.harbour`. It has no spaces or control
  /// characters, and nothing empty between its dots; otherwise these fail.
  Result<void> subscribe(const std::string& subject);
  void unsubscribe(const std::string& subject);
  /// For `PerformanceRules::relay`.
  Result<void> publish(const std::string& subject, Packet bytes);

  /// Passes on what other servers have published, for `Performances::import`.
  void poll(const std::function<void(Packet)>& receive);
  [[nodiscard]] bool is_connected() const;

 private:
  class Impl;
  explicit NatsRelay(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot

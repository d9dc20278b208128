#pragma once

#include "common/clock.hpp"
#include "earshot/sdl_device.hpp"
#include "scene/network/scene_connection.hpp"

namespace earshot::apps::studio {

/// The studio's one client, and the device that plays it. With no device, time still passes.
class AudioOutput {
 public:
  AudioOutput() { (void)replace_client({}); }

  /// Whatever was playing ends. On failure nothing changes.
  [[nodiscard]] Result<void> replace_client(const ClientOptions& options);
  void set_device(const std::string& name);
  void update(const std::function<void(Packet, Delivery, Time)>& to_server);

  [[nodiscard]] SimulatedClient& simulated() { return *simulated_; }
  [[nodiscard]] Client& client() { return simulated_->client(); }
  /// Why nothing can be heard. It is empty if the device works.
  [[nodiscard]] std::string problem() const;

 private:
  std::unique_ptr<SimulatedClient> simulated_;
  std::optional<std::string> device_name_;
  std::optional<SdlDevice> device_;
  std::string failure_;
  Time rendered_until_ = machine_time();
};

}  // namespace earshot::apps::studio

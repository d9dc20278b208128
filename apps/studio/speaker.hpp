#pragma once

#include "earshot/sdl_device.hpp"
#include "scene_connection.hpp"

namespace earshot::studio {

using cli::machine_time;

/// The studio's one client, and the device that plays it. With no device, time still passes.
class Speaker {
 public:
  Speaker() { (void)replace_client({}); }

  /// Whatever was playing ends. On failure nothing changes.
  [[nodiscard]] Result<void> replace_client(const ClientOptions& options);
  void set_device(const std::string& name);
  void update(const std::function<void(Packet, Delivery, Time)>& to_server);

  [[nodiscard]] cli::Seat& seat() { return *seat_; }
  [[nodiscard]] Client& client() { return seat_->client(); }
  /// Why nothing can be heard. Empty if all is well.
  [[nodiscard]] std::string trouble() const;

 private:
  std::unique_ptr<cli::Seat> seat_;
  std::optional<std::string> device_name_;
  std::optional<SdlDevice> device_;
  std::string failure_;
  Time rendered_until_ = machine_time();
};

}  // namespace earshot::studio

#pragma once

#include <atomic>
#include <deque>
#include <memory>

#include "earshot/simulated_link.hpp"
#include "hands.hpp"
#include "scene/stage.hpp"

namespace earshot::cli {

inline constexpr int output_rate = 48'000;
/// Offline, the mixer's own block: the listener is then moved as often as it can matter.
inline constexpr int step_frames = 256;
using Step = std::array<float, 2 * std::size_t{step_frames}>;

/// One player's client, behind a simulated link, with ears that follow the player's poses.
class Seat {
 public:
  /// It supplies `options.send` and `options.rate` itself.
  [[nodiscard]] static Result<std::unique_ptr<Seat>> create(ClientOptions options,
                                                            const LinkConditions& link,
                                                            std::uint64_t seed);

  void set_link(const LinkConditions& link);
  /// From the server, at the time that it was sent.
  void post(Time sent, Delivery delivery, Packet packet) { down_.send(sent, delivery, packet); }
  void add_pose(const Pose& pose) { poses_.push_back(pose); }
  void add_order(const Order& order);

  /// Ends the server's sounds, and forgets all that came from it or was on its way.
  void disconnect();

  /// Takes what has arrived by `now`, and passes `to_server` what has arrived there.
  void update(Time now, const std::function<void(Packet, Delivery, Time arrival)>& to_server);
  /// Audio thread.
  void render(std::span<float> out);

  /// Whether the player has left, and has since heard all that came before.
  [[nodiscard]] bool take_departure() { return std::exchange(departed_, false); }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] Client& client() { return *client_; }

 private:
  Seat(const LinkConditions& link, std::uint64_t seed)
      : link_{link}, down_{link, 2 * seed}, up_{link, 2 * seed + 1} {}

  void update_client();
  void follow_poses();
  void disconnect_client();

  std::unique_ptr<Client> client_;
  std::unique_ptr<Hands> hands_;
  std::vector<Order> orders_;
  std::function<void(const Error&)> on_problem_;
  LinkConditions link_;
  SimulatedLink down_, up_;
  std::deque<Pose> poses_;  // The client plays in the past, so its listener follows these late.
  Time now_{0};
  bool departed_ = false;
  std::atomic<std::int64_t> frames_{0}, stalled_until_{0};
};

}  // namespace earshot::cli

#include "seat.hpp"

namespace earshot::cli {

Result<std::unique_ptr<Seat>> Seat::create(ClientOptions options, const LinkConditions& link,
                                           std::uint64_t seed) {
  std::unique_ptr<Seat> seat{new Seat{link, seed}};
  options.send = [&up = seat->up_, &now = seat->now_](Delivery delivery, Packet packet) {
    up.send(now, delivery, packet);
  };
  options.rate = output_rate;
  seat->on_problem_ = options.on_problem;
  return Client::create(options).map([&](Client client) {
    seat->client_ = std::make_unique<Client>(std::move(client));
    seat->hands_ = std::make_unique<Hands>(*seat->client_, options.mounts);
    return std::move(seat);
  });
}

void Seat::set_link(const LinkConditions& link) {
  down_.set_conditions(link);
  up_.set_conditions(link);
}

void Seat::update(Time now, const std::function<void(Packet, Delivery, Time)>& to_server) {
  now_ = now;
  down_.deliver(now, [this](Packet packet, Delivery /*delivery*/, Time /*arrival*/) {
    if (const auto taken = client_->receive(packet); !taken) on_problem_(taken.error());
  });
  hands_->update(now);
  for (const Order& order : std::exchange(orders_, {})) {
    if (const auto done = hands_->carry_out(order, now); !done) on_problem_(done.error());
  }
  client_->update();
  follow_poses();
  up_.deliver(now, to_server);
}

void Seat::follow_poses() {
  // With no clock, nothing is being heard, so only the latest pose matters.
  const std::optional<Time> time = client_->steering_time();
  while (poses_.size() > 1 && poses_[1].since <= time.value_or(Time::max())) {
    poses_.pop_front();
    if (poses_.front().present) continue;
    client_->disconnect();
    const auto discard = [](Packet, Delivery, Time) {};
    down_.deliver(Time::max(), discard);
    up_.deliver(Time::max(), discard);
    departed_ = true;
  }
  if (!poses_.empty())
    client_->set_listener(poses_.front().listener(time.value_or(poses_.front().since)));
}

}  // namespace earshot::cli

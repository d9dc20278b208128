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
  link_ = link;
  down_.set_conditions(link);
  up_.set_conditions(link);
}

void Seat::add_order(const Order& order) {
  if (const auto* link = std::get_if<LinkOrder>(&order)) {
    set_link(link->applied_to(link_));
  } else if (const auto* stall = std::get_if<StallOrder>(&order)) {
    const Time length = std::min(stall->length, StallOrder::longest);
    stalled_until_ = std::max(stalled_until_.load(), frames_ + to_frames(length, output_rate));
  } else {
    orders_.push_back(order);
  }
}

void Seat::render(std::span<float> out) {
  const std::int64_t frames = std::ssize(out) / 2;
  const std::int64_t stalled = std::clamp<std::int64_t>(stalled_until_ - frames_, 0, frames);
  std::ranges::fill(out.first(2 * stalled), 0.0F);
  client_->render(out.subspan(2 * stalled));
  frames_ += frames;
}

void Seat::update(Time now, const std::function<void(Packet, Delivery, Time)>& to_server) {
  now_ = now;
  if (frames_ >= stalled_until_) update_client();
  up_.deliver(now, to_server);
}

void Seat::update_client() {
  down_.deliver(now_, [this](Packet packet, Delivery /*delivery*/, Time /*arrival*/) {
    if (const auto taken = client_->receive(packet); !taken) on_problem_(taken.error());
  });
  hands_->update(now_);
  for (const Order& order : std::exchange(orders_, {})) {
    if (const auto done = hands_->carry_out(order, now_); !done) on_problem_(done.error());
  }
  client_->update();
  follow_poses();
}

void Seat::disconnect() {
  disconnect_client();
  poses_.clear();
  orders_.clear();
}

void Seat::disconnect_client() {
  client_->disconnect();
  const auto discard = [](Packet, Delivery, Time) {};
  down_.deliver(Time::max(), discard);
  up_.deliver(Time::max(), discard);
}

void Seat::follow_poses() {
  // With no clock, nothing is being heard, so only the latest pose matters.
  const std::optional<Time> time = client_->steering_time();
  while (poses_.size() > 1 && poses_[1].since <= time.value_or(Time::max())) {
    poses_.pop_front();
    if (poses_.front().present) continue;
    disconnect_client();
    departed_ = true;
  }
  if (!poses_.empty())
    client_->set_listener(poses_.front().listener(time.value_or(poses_.front().since)));
}

}  // namespace earshot::cli

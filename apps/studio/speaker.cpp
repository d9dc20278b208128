#include "speaker.hpp"

#include "terminal.hpp"

namespace earshot::studio {

Result<void> Speaker::replace_client(const ClientOptions& options) {
  return cli::Seat::create(options, {}, 1).map([this](std::unique_ptr<cli::Seat> seat) {
    device_.reset();
    seat_ = std::move(seat);
    if (device_name_) set_device(std::string{*device_name_});
  });
}

void Speaker::set_device(const std::string& name) {
  device_.reset();
  device_name_ = name;
  const cli::QuietStandardError quiet;
  const auto render = [&seat = *seat_](std::span<float> out) { seat.render(out); };
  auto opened = SdlDevice::open(render, {.rate = cli::output_rate, .name = name});
  failure_ = opened ? "" : opened.error().message;
  if (opened) device_ = std::move(*opened);
}

void Speaker::update(const std::function<void(Packet, Delivery, Time)>& to_server) {
  const Time now = machine_time();
  rendered_until_ = device_ ? now : std::max(rendered_until_, now - std::chrono::seconds{1});
  for (cli::Step discarded{}; rendered_until_ < now;
       rendered_until_ += to_time(cli::step_frames, cli::output_rate))
    seat_->render(discarded);
  seat_->update(now, to_server);
}

std::string Speaker::trouble() const {
  return device_ && !device_->is_connected() ? "the sound device has been unplugged" : failure_;
}

}  // namespace earshot::studio

#include "studio/model/audio_output.hpp"

#include "common/clock.hpp"
#include "common/quiet.hpp"

namespace earshot::apps::studio {

Result<void> AudioOutput::replace_client(const ClientOptions& options) {
  return SimulatedClient::create(options, {}, 1)
      .map([this](std::unique_ptr<SimulatedClient> simulated) {
        device_.reset();
        simulated_ = std::move(simulated);
        if (device_name_) set_device(std::string{*device_name_});
      });
}

void AudioOutput::set_device(const std::string& name) {
  device_.reset();
  device_name_ = name;
  const QuietStandardError quiet;
  const auto render = [&simulated = *simulated_](std::span<float> out) { simulated.render(out); };
  auto opened = SdlDevice::open(render, {.rate = output_rate, .name = name});
  failure_ = opened ? "" : opened.error().message;
  if (opened) device_ = std::move(*opened);
}

void AudioOutput::update(const std::function<void(Packet, Delivery, Time)>& to_server) {
  const Time now = machine_time();
  rendered_until_ = device_ ? now : std::max(rendered_until_, now - std::chrono::seconds{1});
  for (; rendered_until_ < now; rendered_until_ += to_time(step_frames, output_rate))
    simulated_->skip_step();
  simulated_->update(now, to_server);
}

std::string AudioOutput::problem() const {
  return device_ && !device_->is_connected() ? "the sound device has been unplugged" : failure_;
}

}  // namespace earshot::apps::studio

#include "studio/model/microphone_input.hpp"

#include "common/quiet.hpp"
#include "earshot/webrtc.hpp"

namespace earshot::apps::studio {

void MicrophoneInput::close() {
  device_.reset();
  microphone_.reset();
  name_.reset();
}

Result<void> MicrophoneInput::follow(Chat chat, const std::optional<std::string>& name) {
  if (name == name_) return {};
  device_.reset();
  microphone_.reset();
  name_ = name;
  if (!name) return {};
  MicrophoneOptions format;
#ifdef EARSHOT_HAS_WEBRTC
  format.filter = webrtc_filter();
#endif
  const QuietStandardError quiet;
  return chat.open_microphone(format)
      .and_then([&](Microphone opened) {
        return SdlDevice::open_capture([&into = microphone_.emplace(std::move(opened))](
                                           std::span<const float> samples) { into.push(samples); },
                                       {.rate = format.rate, .name = *name, .channels = 1});
      })
      .map([this](SdlDevice device) { device_ = std::move(device); });
}

}  // namespace earshot::apps::studio

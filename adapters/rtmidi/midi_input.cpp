#include "earshot/midi_input.hpp"

#include <RtMidi.h>
#include <fmt/format.h>

namespace earshot {
namespace {

constexpr unsigned queue_length = 4096;

/// One for each MIDI system that answers. RtMidi's own choice would hide the others' ports.
std::vector<std::unique_ptr<RtMidiIn>> open_systems() {
  std::vector<RtMidi::Api> apis;
  RtMidi::getCompiledApi(apis);
  std::vector<std::unique_ptr<RtMidiIn>> systems;
  for (const RtMidi::Api api : apis) {
    try {
      systems.push_back(std::make_unique<RtMidiIn>(api, "Earshot", queue_length));
    } catch (const RtMidiError&) {
      continue;  // A machine seldom has them all.
    }
  }
  return systems;
}

}  // namespace

struct MidiInput::Impl {
  std::unique_ptr<RtMidiIn> port;
};

std::vector<std::string> MidiInput::ports() {
  std::vector<std::string> names;
  for (const auto& system : open_systems()) {
    for (unsigned port = 0, count = system->getPortCount(); port < count; ++port)
      names.push_back(system->getPortName(port));
  }
  return names;
}

Result<MidiInput> MidiInput::open(std::string_view name) try {
  for (auto& system : open_systems()) {
    for (unsigned port = 0, count = system->getPortCount(); port < count; ++port) {
      const std::string found = system->getPortName(port);
      if (name.empty() ? found.starts_with("Midi Through") : found.find(name) == std::string::npos)
        continue;
      system->openPort(port, "Live play");
      return MidiInput{std::make_unique<Impl>(Impl{std::move(system)})};
    }
  }
  return fail(Errc::no_device, name.empty() ? "no MIDI keyboard is connected"
                                            : fmt::format("no MIDI port is named {}", name));
} catch (const RtMidiError& error) {
  return fail(Errc::no_device, fmt::format("the MIDI port did not open: {}", error.what()));
}

MidiInput::MidiInput(std::unique_ptr<Impl> impl) : impl_{std::move(impl)} {}
MidiInput::MidiInput(MidiInput&& other) noexcept = default;
MidiInput& MidiInput::operator=(MidiInput&& other) noexcept = default;
MidiInput::~MidiInput() = default;

void MidiInput::poll(LivePlayer player) {
  std::vector<unsigned char> message;
  for (impl_->port->getMessage(&message); !message.empty(); impl_->port->getMessage(&message))
    player.receive_midi(message);
}

}  // namespace earshot

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "earshot/performer.hpp"

namespace earshot {

/// A real MIDI keyboard, through RtMidi. Game thread. Link `Earshot::rtmidi`.
class MidiInput {
 public:
  /// The names of the ports, from every MIDI system that answers.
  [[nodiscard]] static std::vector<std::string> ports();
  /// The first port whose name holds `name`. With none, the first that is not a loopback.
  [[nodiscard]] static Result<MidiInput> open(std::string_view name = {});
  MidiInput(MidiInput&& other) noexcept;
  MidiInput& operator=(MidiInput&& other) noexcept;
  ~MidiInput();

  /// Plays what has come since the last call. Call it often: notes are timed as they are polled.
  void poll(LivePlayer player);

 private:
  struct Impl;
  explicit MidiInput(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot

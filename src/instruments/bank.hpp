#pragma once

#include <optional>
#include <vector>

#include "earshot/audio_info.hpp"
#include "earshot/bank.hpp"
#include "earshot/song.hpp"

namespace earshot {

/// A bank's own number for one recording.
using SampleId = std::uint32_t;

struct Strike {
  Instrument instrument = 0;
  int variation = 0, key = 0, velocity = 0;
};

/// How a bank plays a strike.
struct Patch {
  SampleId sample = 0;
  std::uint32_t takes = 1;  ///< This many samples, from that one on, are played in rotation.
  float gain = 1;
  bool plucked = false;
};

/// A note held down, in mono. At a centred pan it has the energy of both original channels.
struct NoteRecording {
  std::vector<float> samples{};  ///< Empty: the bank has no such sound.
  int rate = 0;
  std::optional<LoopPoints> loop{};
  bool whole = true;  ///< Otherwise it was cut where the note that was asked for has faded.
  Seconds release{0};
  Seconds attack{0};    ///< How long an envelope is still turning it up. A release stops that.
  bool decays = false;  ///< See `VoiceSpec`.
  float pan = 0;
  int choke = 0;  ///< Notes that share a value other than 0 cut each other off, as hi-hats do.
};

/// Reads or renders a bank's notes. One thread at a time, which may wait.
class Recorder {
 public:
  virtual ~Recorder() = default;
  /// Enough of the sample for a note that is held so long and then released. Errors name the bank.
  [[nodiscard]] virtual Result<NoteRecording> record(SampleId sample, Seconds held) = 0;
};

class Bank::Impl {
 public:
  virtual ~Impl() = default;
  /// Reads nothing. Empty if the bank is known to have no such sound.
  [[nodiscard]] virtual std::optional<Patch> patch(const Strike& strike) const = 0;
  /// Reads nothing either. The bank outlives it.
  [[nodiscard]] virtual std::unique_ptr<Recorder> recorder(int output_rate) const = 0;
};

/// MIDI's rule for velocity, volume and expression.
[[nodiscard]] constexpr float gain_of(float position) { return position * position; }

}  // namespace earshot

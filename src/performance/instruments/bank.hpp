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

/// How a bank plays one struck note.
struct Patch {
  SampleId sample = 0;
  std::uint32_t takes = 1;  ///< How many consecutive samples are played in rotation.
  float gain = 1;
  bool plucked = false;
};

/// A note held down, in mono. At a centred pan the recording has the energy of both original
/// channels.
struct NoteRecording {
  std::vector<float> samples{};  ///< Empty: the bank has no such sound.
  int rate = 0;
  std::optional<LoopPoints> loop{};
  bool whole = true;  ///< If false, the recording was cut where the requested note has faded.
  Seconds release{0};
  Seconds attack{0};    ///< How long the envelope keeps rising. A release stops the rise.
  bool decays = false;  ///< See `VoiceSpec`.
  float pan = 0;
  int choke = 0;  ///< Notes that share a value other than 0 cut each other off, as hi-hats do.
};

/// Reads or renders a bank's notes. Calls may block, and must come from one thread at a time.
class Recorder {
 public:
  virtual ~Recorder() = default;
  /// Enough of the sample for a note held this long and then released. Errors name the bank.
  [[nodiscard]] virtual Result<NoteRecording> record(SampleId sample, Seconds held) = 0;
};

class Bank::Impl {
 public:
  virtual ~Impl() = default;
  /// Does no I/O. Empty if the bank is known to have no such sound.
  [[nodiscard]] virtual std::optional<Patch> patch(const Strike& strike) const = 0;
  /// Does no I/O. The bank must outlive the recorder.
  [[nodiscard]] virtual std::unique_ptr<Recorder> recorder(int output_rate) const = 0;
};

/// MIDI's rule for velocity, volume and expression.
[[nodiscard]] constexpr float gain_of(float position) { return position * position; }

}  // namespace earshot

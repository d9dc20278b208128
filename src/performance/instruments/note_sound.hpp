#pragma once

#include "mixer/sources/clip.hpp"
#include "performance/instruments/bank.hpp"

namespace earshot {

/// A recording that is ready for the mixer. It never changes.
struct NoteSound {
  NoteSound() = default;
  /// `held` is the hold time requested of the recording. Only a `bendable` sound can change pitch.
  NoteSound(NoteRecording recording, Seconds held, bool bendable, int output_rate);

  /// The note's RMS this long after it was struck, if it is still held.
  [[nodiscard]] float level(Seconds age) const;
  /// The gain at `age` that keeps a note which ended at `ended` from swelling any further.
  [[nodiscard]] float without_swell(Seconds ended, Seconds age) const;
  [[nodiscard]] std::size_t bytes() const;

  std::shared_ptr<Clip> clip;  ///< Null: there is nothing to play.
  std::optional<LoopPoints> loop;
  Seconds longest_hold = Seconds::max();  ///< If held longer, the clip ends mid-release.
  Seconds length{0};                      ///< The length of the clip, played once.
  Seconds attack{0}, release{0};
  bool decays = false;
  float pan = 0;
  int choke = 0;
  std::vector<float> levels;
  float loudest = 0;
};

}  // namespace earshot

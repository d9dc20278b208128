#pragma once

#include "mixer/sources/clip.hpp"
#include "performance/instruments/bank.hpp"

namespace earshot {

/// A recording that is ready for the mixer. It never changes.
struct NoteSound {
  NoteSound() = default;
  /// `asked` is the length that was asked of the recording. Only a `bendable` sound can change
  /// pitch.
  NoteSound(NoteRecording recording, Seconds asked, bool bendable, int output_rate);

  /// The RMS at a time in the recording, which goes round its loop.
  [[nodiscard]] float level(Seconds time) const;
  [[nodiscard]] std::size_t bytes() const;

  std::shared_ptr<Clip> clip;  ///< Null: there is nothing to play.
  std::optional<LoopPoints> loop;
  Seconds reach = Seconds::max();  ///< A note that plays further than this is cut short.
  Seconds length{0};               ///< The length of the clip, played once.
  float pan = 0;
  float gain = 1;  ///< The bank's levelling, which is found off the game thread.
  std::vector<float> levels;
  float loudest = 0;
};

}  // namespace earshot

#pragma once

#include "assets/headers/layout.hpp"
#include "earshot/decoder.hpp"

namespace earshot {

/// A decoder that makes its audio from notes. It is too slow to be read whole at once.
class Synthesizer : public Decoder {
 public:
  [[nodiscard]] virtual Layout layout() const = 0;
  /// From now on, the frames past the loop's end are its repeats, with what rings over each seam.
  virtual void repeat(LoopPoints loop) = 0;
  /// The first fault that did not stop the audio. It does not name the file.
  [[nodiscard]] virtual std::optional<Error> problem() const = 0;
};

/// The formats that a `Synthesizer` plays.
struct SynthesizedFormats {
  std::function<bool(File&)> recognises{};
  DecoderFactory open{};
};

}  // namespace earshot

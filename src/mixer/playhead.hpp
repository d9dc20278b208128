#pragma once

#include "mixer/source.hpp"

namespace earshot {

/// A position in a source, and the resampling of what follows it.
class Playhead {
 public:
  Playhead() = default;
  Playhead(const Source& source, double frame);

  [[nodiscard]] std::int64_t sample() const { return sample_; }
  [[nodiscard]] bool at_end() const { return sample_ >= source_->length(); }

  /// Moves on in silence, and lets go of the window.
  void skip(double samples) noexcept;

  struct Run {
    int frames = 0;
    double step = 0;  ///< Stored samples to an output frame.
    StereoGain gain, gain_step;
    bool stereo = false;  ///< Otherwise only the mid channel plays.
  };
  /// Adds the run to `out` and moves on. Stops early at the end of the source.
  void mix(const Kernels& kernels, Run run, StereoSpan out) noexcept;

  /// Starts fetching the next `samples` into the processor's cache.
  void prefetch(std::int64_t samples) const noexcept;

 private:
  void advance(std::uint64_t distance) noexcept;

  const Source* source_ = nullptr;
  Window window_;
  std::int64_t sample_ = 0;
  std::uint32_t fraction_ = 0;
};

}  // namespace earshot

#pragma once

#include "mixer/sources/source.hpp"

namespace earshot {

/// A position in a source, and the resampling of what follows it.
class Playhead {
 public:
  Playhead(const Source& source, double frame);

  [[nodiscard]] std::int64_t sample() const { return sample_; }
  [[nodiscard]] bool at_end() const { return sample_ >= source_->length(); }

  /// Advances without mixing, and releases the current window.
  void skip(double samples) noexcept;

  struct Run {
    int frames = 0;
    double step = 0;  ///< Stored samples per output frame.
    StereoGain gain, gain_step;
    bool stereo = false;  ///< Otherwise only the mid channel plays.
  };
  /// Adds the run to `out` and advances. Stops early at the end of the source.
  void mix(const Kernels& kernels, Run run, StereoSpan out) noexcept;

  /// If the next `job.frames` at `job.step` are one channel of the present window, completes the
  /// job and moves past them.
  [[nodiscard]] bool advance_run(MixJob& job, bool stereo) noexcept {
    const std::uint64_t distance = job.frames * job.step;
    if (sample_ + static_cast<std::int64_t>(distance >> fraction_bits) + 1 >= window_.end ||
        (stereo && window_.channel(StoredChannel::side) != nullptr)) {
      return false;
    }
    job.samples = window_.mid + (sample_ - window_.begin);
    job.position = fraction_;
    job.gain = job.gain * window_.scale;
    job.gain_step = job.gain_step * window_.scale;
    advance(distance);
    return true;
  }

 private:
  void advance(std::uint64_t distance) noexcept {
    distance += fraction_;
    sample_ += static_cast<std::int64_t>(distance >> fraction_bits);
    fraction_ = static_cast<std::uint32_t>(distance);
  }

  const Source* source_ = nullptr;
  Window window_;
  std::int64_t sample_ = 0;
  std::uint32_t fraction_ = 0;
};

}  // namespace earshot

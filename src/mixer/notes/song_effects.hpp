#pragma once

#include "mixer/buses/submix.hpp"
#include "mixer/dsp/chorus.hpp"
#include "mixer/dsp/reverb_tank.hpp"

namespace earshot {

/// The reverb and chorus that one song's notes are sent to. They are part of the instrument's
/// sound, so they are placed and muffled with it.
class SongEffects {
 public:
  /// The reverb falls by 60 dB in this time.
  static constexpr float tail_seconds = 1.6F;

  explicit SongEffects(int rate);

  [[nodiscard]] bool is_ringing() const { return tank_.is_ringing() || chorus_.is_ringing(); }
  void clear() noexcept;
  /// Adds one block of both effects to `out`. A `width` of 0 is mono.
  void finish(const Kernels& kernels, Sweep gain, Sweep width, StereoSpan out) noexcept;

  Submix reverb, chorus;

 private:
  ReverbTank tank_;
  Chorus chorus_;
};

}  // namespace earshot

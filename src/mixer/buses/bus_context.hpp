#pragma once

#include "earshot/environment.hpp"
#include "mixer/dsp/block.hpp"

namespace earshot {

/// What every bus needs to know about the block being mixed.
struct BusContext {
  const Kernels& kernels;
  int rate = 0;
  float glide = 0;  ///< How much of the way to its target a value moves in one block.
  bool limits = true;

  std::int64_t end = 0;  ///< The output frame after the block.
  int speakers = 2;      ///< How many channels the layout mixes.
  Environment environment{};
  bool has_reverb = false;

  /// Begins a gain's next block. With nothing to hear, it goes straight to its target.
  void steer(Sweep& gain, float target, bool is_silent) const {
    gain = is_silent ? Sweep{target, target} : Sweep{gain.to, approach(gain.to, target, glide)};
  }
};

}  // namespace earshot

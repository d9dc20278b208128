#pragma once

#include <array>

#include "mixer/dsp/ramp.hpp"
#include "mixer/dsp/reverb_tank.hpp"

namespace earshot {

/// The player's environment. On a change, new sound moves over to a second tank while the first
/// dies away, so no delay line ever changes length while it holds anything. With no reverb set,
/// this costs nothing.
class Reverb {
 public:
  explicit Reverb(int rate)
      : rate_{rate}, spaces_{Space{ReverbTank{rate}}, Space{ReverbTank{rate}}} {}

  /// The environment's values must be in range.
  void set(const Environment& environment) noexcept { wanted_ = environment; }
  /// Adds the response to one block of `in` to `out`.
  void process(StereoSpan in, StereoSpan out) noexcept;

 private:
  struct Space {
    ReverbTank tank;
    Ramp input{0, 0}, output{0, 0};
    [[nodiscard]] bool is_silent() const { return output.level == 0; }
  };

  void change() noexcept;

  int rate_;
  Environment wanted_, current_;
  std::array<Space, 2> spaces_;
  std::size_t newest_ = 0;
  StereoBuffer<block_frames> scaled_;
};

}  // namespace earshot

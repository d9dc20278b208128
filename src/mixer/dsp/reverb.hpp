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
  void set(const Environment& environment) noexcept {
    wanted_ = environment;
    wanted_.cutoff = current_.cutoff;  // It is no part of the reverb.
  }
  /// Whether anything that is sent now would be heard.
  [[nodiscard]] bool takes_input() const {
    return wanted_.level > 0 || std::ranges::any_of(spaces_, [](const Space& space) {
             return !space.is_silent() && space.input.level > 0;
           });
  }
  /// Replaces the signal's reverb channel with its response, on a layout of so many `speakers`.
  void process(const Kernels& kernels, Signal& signal, int speakers) noexcept;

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
  ReverbTank::PairGains pair_gains_{{{1, 1}, {0, 0}, {0, 0}}};
};

}  // namespace earshot

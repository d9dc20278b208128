#pragma once

#include "mixer/dsp/block.hpp"
#include "mixer/spatial/spatial.hpp"

namespace earshot {

/// How a direction is shared among speakers.
struct Panning {
  StereoGain gain;  ///< Of `first` and `second`.
  std::uint8_t first = channels::left, second = channels::right;
  /// How much of the power is in those two. The rest is spread over all, as the direction is
  /// overhead, underfoot or inside the head.
  float focus = 1;
};

using SpeakerGains = std::array<float, max_output_channels>;

/// Pans between the two speakers nearest to a direction.
class SpeakerLayout {
 public:
  SpeakerLayout(Speakers speakers, PanLaw law);

  [[nodiscard]] Speakers speakers() const { return speakers_; }
  /// How many channels are mixed. Mono has two.
  [[nodiscard]] int channels() const { return std::max(channel_count(speakers_), 2); }
  /// The gain that keeps positioned sounds as loud as the pan law makes them in stereo.
  [[nodiscard]] float level() const { return law_ == PanLaw::linear ? half_power : 1; }

  /// `direction` is as in `Location`.
  [[nodiscard]] Panning pan(Vec3 direction) const {
    if (sector_count_ > 0) return pan_around(direction);
    return {pan_in_stereo(speakers_ == Speakers::mono ? 0 : direction.x, law_)};
  }
  /// The gains of a signal that is `mid` at the direction, and leans to its right by `side`.
  [[nodiscard]] SpeakerGains gains(const Panning& panning, float mid, float side) const;

 private:
  /// The directions between one speaker and the next to its right.
  struct Sector {
    std::uint8_t first = 0, second = 0;
    float first_x = 0, first_y = 1, second_x = 0, second_y = 1;
  };

  [[nodiscard]] Panning pan_around(Vec3 direction) const;

  Speakers speakers_;
  PanLaw law_;
  int sector_count_ = 0;
  std::array<Sector, max_output_channels - 1> sectors_{};  // Turning right from straight ahead.
};

}  // namespace earshot

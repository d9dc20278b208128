#pragma once

// For tests of the mixer's layouts and buses.

#include "support/game.hpp"

namespace earshot::test {

/// A cut in a tone of 200 Hz at half scale bends the wave by up to 0.5, and the tone by 0.0003.
inline constexpr double no_click = 0.002;

inline PlayerSetup on_speakers(Speakers speakers, PlaybackRules rules = {}, int channels = 0) {
  return {.client = {.rules = std::move(rules), .loading = Loading::in_step, .speakers = speakers},
          .channels = channels};
}

inline PlayerSetup with_mix(MixSetup mix) {
  return {.client = {.loading = Loading::in_step, .mix = std::move(mix)}};
}

/// A point so many degrees to the right of straight ahead, and above the horizon.
inline Vec3 towards(double azimuth, double elevation = 0, double metres = 1) {
  const double around = azimuth * tau / 360;
  const double up = elevation * tau / 360;
  return Vec3{static_cast<float>(std::sin(around) * std::cos(up)),
              static_cast<float>(std::cos(around) * std::cos(up)),
              static_cast<float>(std::sin(up))} *
         static_cast<float>(metres);
}

/// The amplitude of a tone in one channel, over the 200 ms that the player has just played.
inline double level_now(const Game& game, const Player& player, double hertz, int channel = 0) {
  return fit_tone(player.channel(channel, game.now() - 300ms, game.now() - 100ms), hertz).level;
}

/// Lets time pass a block at a time, calling `step` with the seconds that have passed.
template <class Step>
void for_each_block(Game& game, Time duration, const Step& step) {
  const Time start = game.now();
  for (std::int64_t frame = 0; to_time(frame, 48'000) < duration; frame += 256) {
    step(static_cast<double>(frame) / 48'000);
    game.wait(start + to_time(frame + 256, 48'000) - game.now());
  }
}

}  // namespace earshot::test

#include "mixer/notes/song_effects.hpp"

namespace earshot {
namespace {

/// The default modulator sends at most a fifth, which is then 10 dB below the dry sound.
constexpr Environment hall{.level = 1.5F,
                           .decay_seconds = SongEffects::tail_seconds,
                           .brightness = 0.5F,
                           .size_metres = 18};
/// The same send to the chorus is 6 dB below it.
constexpr float chorus_gain = 2.5F;

}  // namespace

SongEffects::SongEffects(int rate) : tank_{rate, hall.size_metres}, chorus_{rate} {
  tank_.configure(hall);
}

void SongEffects::clear() noexcept {
  if (tank_.is_ringing()) tank_.configure(hall);
  chorus_.clear();
}

void SongEffects::finish(const Kernels& kernels, Sweep gain, Sweep width, StereoSpan out) noexcept {
  Signal wet;
  const auto process = [&](Submix& send, const auto& effect) {
    bool is_fed = false;
    send.finish(kernels, [&](const float* in) {
      effect(in);
      is_fed = true;
    });
    if (!is_fed) effect(nullptr);
  };
  process(chorus, [&](const float* in) { chorus_.process(in, wet); });
  wet.scale({chorus_gain, chorus_gain});
  process(reverb, [&](const float* in) {
    tank_.process(kernels, in, {1, 1}, {{{1, 1}, {0, 0}, {0, 0}}}, wet);
  });

  // The two sides are unrelated, so these gains keep their power at any width.
  const auto share = [](float spread, float sign) {
    return (1 + sign * spread) / std::sqrt(2 + 2 * spread * spread);
  };
  const Sweep own = gain * Sweep{share(width.from, 1), share(width.to, 1)};
  const Sweep other = gain * Sweep{share(width.from, -1), share(width.to, -1)};
  for_each_channel(wet.active(), [&](int side) {
    const std::array<Destination, 2> sides{
        {{side == 0 ? out.left : out.right, own.from, own.to},
         {side == 0 ? out.right : out.left, other.from, other.to}}};
    kernels.add_scaled(wet[side], sides, block_frames);
  });
}

}  // namespace earshot

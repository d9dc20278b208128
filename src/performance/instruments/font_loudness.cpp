#include "performance/instruments/font_loudness.hpp"

#include "mixer/dsp/block.hpp"
#include "performance/instruments/energy.hpp"

namespace earshot {
namespace {

/// What songs use most: piano, guitar, bass, strings, trumpet, saxophone, kick and snare.
constexpr auto probes = std::to_array<std::pair<Instrument, std::uint8_t>>({{0, 48},
                                                                            {0, 60},
                                                                            {0, 72},
                                                                            {25, 57},
                                                                            {33, 38},
                                                                            {48, 64},
                                                                            {56, 67},
                                                                            {65, 62},
                                                                            {first_drum_kit, 36},
                                                                            {first_drum_kit, 38}});
constexpr Seconds heard{0.15};
/// What FluidR3 gives.
constexpr float usual_decibels = -35.3F, farthest_decibels = 12;

float power_of(const Bank::Impl& bank, const Layer& layer) {
  const Seconds length = heard * layer.tone.setting.speed;
  const auto recording = bank.record(layer.sample, std::min(length, Seconds{1}));
  if (!recording) return 0;
  const float level = rms_of(recording->samples) * layer.tone.gain *
                      layer.articulation.amplitude(heard.count() / 2, heard.count());
  return level * level;
}

}  // namespace

float measure_levelling(const Bank::Impl& bank) {
  const Controls controls;
  float decibels = 0;
  float count = 0;
  for (const auto& [instrument, key] : probes) {
    float power = 0;
    for (const Layer& layer :
         bank.patch({instrument, 0, {.key = key, .velocity = 90}, controls}).layers)
      power += power_of(bank, layer);
    if (power < 1e-9F) continue;
    decibels += to_decibels(power) / 2;
    ++count;
  }
  if (count == 0) return 1;
  return from_decibels(
      std::clamp(usual_decibels - decibels / count, -farthest_decibels, farthest_decibels));
}

}  // namespace earshot

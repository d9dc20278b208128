// A real font, as Earshot and FluidSynth read it. EARSHOT_ORACLE_FONT may name another to compare.

#include <fluidsynth.h>

#include <array>
#include <set>

#include "support/read_fonts.hpp"

namespace earshot::test {
namespace {

using Values = std::vector<int>;

/// The generators that both hold alike, in tenths. Earshot adds the sample's own pitch to its
/// tuning, and moves the offsets of the end and the loop into the sample.
template <class Get>
Values values_of(const Get& get) {
  Values values;
  for (const auto& [first, last] :
       {std::pair{4, 11}, {0, 0}, {13, 13}, {15, 17}, {21, 40}, {46, 48}, {51, 51}, {56, 57}}) {
    for (int number = first; number <= last; ++number)
      values.push_back(static_cast<int>(std::lround(get(number) * 10)));
  }
  return values;
}

std::multiset<Values> fluidsynth_layers(fluid_synth_t* synth, fluid_preset_t* preset, int id,
                                        const FontNote& note) {
  fluid_synth_start(synth, id, preset, 0, 0, note.key, note.velocity);
  std::array<fluid_voice_t*, 64> voices{};
  fluid_synth_get_voicelist(synth, voices.data(), voices.size(), id);
  std::multiset<Values> layers;
  for (fluid_voice_t* const voice : voices) {
    if (voice == nullptr) break;
    layers.insert(values_of([&](int number) { return fluid_voice_gen_get(voice, number); }));
  }
  // A voice is freed only by rendering.
  fluid_synth_all_sounds_off(synth, 0);
  std::array<float, 256> block{};
  fluid_synth_write_float(synth, block.size() / 2, block.data(), 0, 2, block.data(), 1, 2);
  return layers;
}

TEST(FontZones, EveryPresetSoundsTheZonesAndGeneratorsThatFluidSynthDoes) {
  const char* const other = std::getenv("EARSHOT_ORACLE_FONT");
  const char* const path = other != nullptr ? other : "/usr/share/sounds/sf2/FluidR3_GM.sf2";
  const OpenFont ours{open_disk_file(path).value()};
  const std::unique_ptr<fluid_settings_t, void (*)(fluid_settings_t*)> settings{
      new_fluid_settings(), delete_fluid_settings};
  for (const char* const name : {"synth.reverb.active", "synth.chorus.active", "synth.lock-memory"})
    fluid_settings_setint(settings.get(), name, 0);
  const std::unique_ptr<fluid_synth_t, void (*)(fluid_synth_t*)> synth{
      new_fluid_synth(settings.get()), delete_fluid_synth};
  fluid_sfont_t* const theirs =
      fluid_synth_get_sfont_by_id(synth.get(), fluid_synth_sfload(synth.get(), path, 0));
  ASSERT_NE(theirs, nullptr);

  std::size_t presets = 0;
  std::size_t compared = 0;
  int id = 0;
  fluid_sfont_iteration_start(theirs);
  while (fluid_preset_t* const preset = fluid_sfont_iteration_next(theirs)) {
    ++presets;
    for (int key = 0; key < 128; key += 5) {
      for (const int velocity : {1, 70, 127}) {
        const FontNote note{key, velocity, fluid_preset_get_banknum(preset),
                            fluid_preset_get_num(preset)};
        std::multiset<Values> layers;
        for (const FontLayer& layer : ours.layers(note))
          layers.insert(values_of([&](int number) { return layer.generators.values[number]; }));
        ASSERT_EQ(layers, fluidsynth_layers(synth.get(), preset, ++id, note))
            << fluid_preset_get_name(preset) << ", key " << key << ", velocity " << velocity;
        compared += layers.size();
      }
    }
  }
  EXPECT_EQ(ours.font.presets.size(), presets);
  EXPECT_GT(compared, presets);
}

}  // namespace
}  // namespace earshot::test

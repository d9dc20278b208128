#include <gmock/gmock.h>

#include "support/dls_files.hpp"
#include "support/read_fonts.hpp"

namespace earshot::test {
namespace {

using enum font::Generator;
using testing::HasSubstr;

constexpr int lfo = 1, velocity = 2, key_number = 3, second_envelope = 5, vibrato = 9, wheel = 0x81;
constexpr int to_gain = 1, to_pitch = 3, to_pan = 4, to_decay = 0x207, to_cutoff = 0x500;

Signal tone() { return sine(440, 0.02); }

OpenFont font_of(const DlsInstrument& instrument) {
  return OpenFont{dls({.waves = {dls_wave(tone())}, .instruments = {instrument}})};
}

FontLayer layer_of(const std::vector<DlsConnection>& connections, int level = 1) {
  return font_of({.more = dls_articulation(connections, level)}).layer();
}

TEST(DlsReading, WavesComeBackAsTheyWereWritten) {
  // An odd number of bytes comes before the wave that is played.
  const Blob odd = dls_wave(Signal(3), {}, {.bits = 8});
  for (const int bits : {8, 16, 24}) {
    const OpenFont font{dls({.waves = {odd, dls_wave(tone(), {}, {.bits = bits, .rate = 22'050})},
                             .instruments = {{.regions = {{.wave = 1}}}}})};
    EXPECT_EQ(font.layer().sample.rate, 22'050);
    const Signal frames = font.audio(font.layer()).frames;
    ASSERT_EQ(frames.size(), 960);
    EXPECT_LE(largest_difference(frames, tone()), std::ldexp(1, -bits));
  }
}

TEST(DlsReading, AStereoWavePlaysOnBothSidesInAnyEncoding) {
  const std::vector sides{sine(200, 0.2), sine(300, 0.2, 48'000, 0.25)};
  const Signal both = interleave(sides);
  for (const Blob& wave :
       {dls_wave(both, {}, {.channels = 2}), float_wav(both, 48'000, 2).substr(12),
        encode(both, 48'000, 2, SF_FORMAT_WAV | SF_FORMAT_MS_ADPCM).substr(12)}) {
    const OpenFont font{dls({.waves = {wave}})};
    const std::vector<FontLayer> layers = font.layers();
    ASSERT_EQ(layers.size(), 2);
    for (const int side : {0, 1}) {
      EXPECT_EQ(layers[side][pan], side == 0 ? -500 : 500);
      const Signal frames = font.audio(layers[side], 9600).frames;
      ASSERT_EQ(frames.size(), 9600);
      EXPECT_LT(largest_difference(frames, sides[side]), 0.02);
    }
  }
  EXPECT_EQ(font_of({.regions = {{.speaker = 2}}}).layer()[pan], 500);
}

TEST(DlsReading, ARegionsPlaybackReplacesItsWaves) {
  const Blob of_wave =
      dls_playback({.root_key = 50, .cents = -7, .gain = -60, .loop_start = 10, .loop_length = 90});
  const Blob released = dls_playback({.loop_start = 5, .loop_length = 5000, .loop_type = 1});
  const OpenFont font{
      dls({.waves = {dls_wave(tone(), of_wave)},
           .instruments = {
               {.regions = {{}, {.more = dls_playback({.root_key = 70})}, {.more = released}}}}})};
  const std::vector<FontLayer> layers = font.layers();
  EXPECT_EQ(layers[0][root_key], 50);
  EXPECT_EQ(layers[0][fine_tune], -7);
  EXPECT_EQ(layers[0][attenuation], 60);
  EXPECT_EQ(font.audio(layers[0]).loop, (LoopPoints{10, 100}));
  EXPECT_EQ(layers[1][root_key], 70);
  EXPECT_EQ(layers[1][attenuation], 0);
  EXPECT_EQ(font.audio(layers[1]).loop, std::nullopt);
  EXPECT_EQ(layers[2].sample.looping, font::Looping::until_release);
  EXPECT_EQ(font.audio(layers[2]).loop, (LoopPoints{5, 960}));
}

TEST(DlsReading, RegionsHaveRangesAndKeyGroups) {
  const OpenFont font = font_of({.regions = {{0, 59, 0, 0, 3}, {60, 127, 50, 99, 4}}});
  EXPECT_EQ(font.layer({.key = 59})[exclusive_class], 3) << "Level 1 may leave velocities as zeros";
  EXPECT_EQ(font.layer({.velocity = 99})[exclusive_class], 4);
  EXPECT_TRUE(font.layers({.velocity = 100}).empty());
}

TEST(DlsReading, BanksAreNumberedAsSongsNumberThem) {
  DlsFont banks{.waves = {dls_wave(tone())}, .instruments = {}};
  for (int group = 1; const std::uint32_t bank : {0x0801U, 0x0800U, 0x7902U, 0x0003U, 0x7800U})
    banks.instruments.push_back({bank, 7, {{.key_group = group++}}});
  banks.instruments.push_back({DlsInstrument::drums, 9, {{.key_group = 6}}});
  const OpenFont font{dls(banks)};
  EXPECT_EQ(font.layer({.bank = 8, .program = 7})[exclusive_class], 2);
  EXPECT_EQ(font.layer({.bank = 2, .program = 7})[exclusive_class], 3);
  EXPECT_EQ(font.layer({.bank = 3, .program = 7})[exclusive_class], 4);
  EXPECT_EQ(font.layer({.bank = 128, .program = 7})[exclusive_class], 5);
  EXPECT_EQ(font.layer({.bank = 128, .program = 9})[exclusive_class], 6);
}

TEST(DlsReading, TheDefaultsAreThoseOfDls) {
  const FontLayer layer = font_of({}).layer();
  EXPECT_NEAR(8.176 * std::exp2(layer[lfo_frequency] / 1200), 5, 0.001);
  EXPECT_NEAR(std::exp2(layer[vibrato_delay] / 1200), 0.01, 1e-5);
  EXPECT_EQ(layer[volume_sustain], 0);
  EXPECT_EQ(layer[scale_tuning], 100);
  for (const int source : {0x0502, 0x0587, 0x058b})
    EXPECT_EQ(layer.amount(source, attenuation), 960);
  EXPECT_EQ(layer.amount(0x028a, pan), 508);
  EXPECT_EQ(layer.amount(0x00db, reverb), 1000);
  EXPECT_EQ(layer.amount(0x00dd, chorus), 1000);
  EXPECT_EQ(layer.modulators.size(), 6);
}

TEST(DlsReading, ConnectionsBecomeGeneratorsAndModulators) {
  const FontLayer layer = layer_of({{0, 0, to_gain, -35.5},
                                    {0, 0, to_pan, -250},
                                    {0, 0, 0x20a, 750},
                                    {key_number, 0, to_decay, -2560},
                                    {0, 0, to_decay, 1200},
                                    {velocity, 0, 0x206, -600},
                                    {key_number, 0, to_pitch, 6400},
                                    {lfo, 0, to_gain, 20},
                                    {lfo, wheel, to_pitch, 50},
                                    {second_envelope, 0, to_pitch, -300},
                                    {velocity, 0, to_gain, -480, 1},
                                    {0x8a, 0, to_pan, 300},
                                    {6, 0x100, to_pitch, 12'800},
                                    {lfo, 0, to_pan, 100},
                                    {0, 0, 0x999, 1}});
  EXPECT_EQ(layer[attenuation], 35.5);
  EXPECT_EQ(layer[pan], -250);
  EXPECT_EQ(layer[volume_sustain], 250);
  for (const float key : {0.0F, 96.0F})
    EXPECT_EQ(layer[volume_decay] + (60 - key) * layer[key_to_volume_decay], 1200 - 20 * key);
  EXPECT_EQ(layer.amount(0x0002, volume_attack), -600);
  EXPECT_EQ(layer[scale_tuning], 50);
  EXPECT_EQ(layer[lfo_to_volume], 20);
  EXPECT_EQ(layer[lfo_to_pitch], 0);
  EXPECT_EQ(layer.amount(wheel, lfo_to_pitch), 50);
  EXPECT_EQ(layer[envelope_to_pitch], -300);
  EXPECT_EQ(layer.amount(0x0502, attenuation), 480);
  EXPECT_EQ(layer.amount(0x028a, pan), 300);
  EXPECT_EQ(layer.modulators.size(), 8);
}

TEST(DlsReading, LevelTwoHasCurvesForBothInputsAndAnyCurveReplacesADefault) {
  const FontLayer layer = layer_of({{velocity, 0, to_gain, -200, 0x8000},
                                    {vibrato, 8, to_pitch, 40, 0x4020},
                                    {velocity, wheel, to_cutoff, -900, 0x8510},
                                    {0, 0, to_cutoff, 7000},
                                    {0, 0, 0x501, 60}},
                                   2);
  EXPECT_EQ(layer.amount(0x0102, attenuation), 200);
  EXPECT_EQ(layer.amount(0x0502, attenuation), 0);
  EXPECT_EQ(layer.amount(0x080d, vibrato_to_pitch), 40);
  EXPECT_EQ(layer.amount(0x0502, cutoff, 0x0681), -900);
  EXPECT_EQ(layer[cutoff], 7000);
  EXPECT_EQ(layer[resonance], 60);
}

TEST(DlsReading, ARegionsArticulationReplacesItsInstrumentsAndLevelTwoComesFirst) {
  const Blob both =
      dls_articulation({{0, 0, to_pan, 1}}) + dls_articulation({{0, 0, to_pan, 2}}, 2);
  const std::vector<FontLayer> layers =
      font_of({.regions = {{}, {.more = both}}, .more = dls_articulation({{0, 0, to_pitch, 9}})})
          .layers();
  EXPECT_EQ(layers[0][fine_tune], 9);
  EXPECT_EQ(layers[1][fine_tune], 0);
  EXPECT_EQ(layers[1][pan], 2);
}

TEST(DlsReading, ConditionsChooseWhatALevelTwoSynthesizerPlays) {
  const auto operation = [](int code) { return little(code, 2); };
  const auto number = [&](int value) { return operation(0x10) + little(value); };
  const auto plays = [](const Blob& program) {
    return font_of({.regions = {{}, {.level = 2, .more = chunk("cdl ", program)}}})
               .layers()
               .size() == 2;
  };
  const Blob level_2 = operation(0x11) + little(0xf14599e5) + Blob(12, '\0');
  EXPECT_TRUE(plays(level_2));
  EXPECT_FALSE(plays(level_2 + operation(0x0f)));
  EXPECT_FALSE(plays(operation(0x12) + Blob(16, '\7')));
  // The top of the stack is the left operand.
  EXPECT_TRUE(plays(number(3) + number(5) + operation(5) + number(2) + operation(0x0e)));
  EXPECT_FALSE(plays(number(3) + number(5) + operation(0x0a)));
  EXPECT_FALSE(plays(number(0) + number(5) + operation(7)));
  EXPECT_FALSE(plays(number(1) + operation(4)));
}

TEST(DlsReading, ABadRegionWaveOrTableCostsOnlyItself) {
  Blob file =
      dls({.waves = {dls_wave(tone(), {}, {.rate = 0}), "junk", dls_wave(tone())},
           .instruments = {{.regions = {{.wave = 0}, {.wave = 1}, {.wave = 2}, {.wave = 3}}}}});
  const auto expect_tone = [&] {
    const OpenFont font{file};
    EXPECT_LT(largest_difference(font.audio(font.layer()).frames, tone()), 1e-4);
  };
  expect_tone();
  const std::size_t table = file.find("ptbl");
  file[table + 24] += 1;
  expect_tone();
  file.replace(table, 4, "junk");
  expect_tone();
  for (std::size_t size = 12; size < file.size() - 1; size += 7)
    EXPECT_THAT(font_refusal(file.substr(0, size)), HasSubstr("cut short")) << size;
}

TEST(DlsReading, TheTableGivesTheOrderOfTheWaves) {
  Blob file = dls({.waves = {dls_wave(Signal(4)), dls_wave(tone())}});
  const std::size_t cues = file.find("ptbl") + 16;
  file.replace(cues, 8, file.substr(cues + 4, 4) + file.substr(cues, 4));
  const OpenFont font{file};
  EXPECT_EQ(font.audio(font.layer()).frames.size(), 960);
}

}  // namespace
}  // namespace earshot::test

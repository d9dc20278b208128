// The limits of fonts in docs/limits.md.

#include "support/dls_files.hpp"
#include "support/limits.hpp"
#include "support/read_fonts.hpp"

namespace earshot::test {
namespace {

Sf2Font small_font() { return {.samples = {{.frames = Signal(8)}}}; }

/// With the eight defaults, which these do not replace, a zone has `count` modulators.
std::vector<RawModulator> modulators(std::size_t count) {
  std::vector<RawModulator> list;
  for (int index = 0; list.size() + 8 < count; ++index) {
    list.push_back({2 | index % 16 << 8, font::Generator::cutoff, 1, 3 | index / 16 << 8});
  }
  return list;
}

std::string with_chunks(std::size_t count) {
  constexpr std::size_t own = 16;
  return font_refusal(sf2(small_font()) + repeated(chunk("junk", ""), count - own));
}

std::string with_records(std::size_t count) {
  Sf2Chunks chunks{small_font()};
  chunks.samples.resize(count * 46);
  return font_refusal(chunks.file());
}

std::string with_zones(std::size_t count) {
  // The instrument's preset has the last one.
  return font_refusal(dls({.waves = {dls_wave(Signal(8))},
                           .instruments = {{.regions = std::vector<DlsRegion>(count - 1)}}}));
}

std::string with_zones_under_preset(std::size_t count) {
  Sf2Font font = small_font();
  font.instruments.emplace_back(1024);
  font.presets[0].zones.assign(count / 1024, {.target = 1});
  font.presets[0].zones.resize(count / 1024 + count % 1024);
  return font_refusal(sf2(font));
}

std::string with_modulators_in_zone(std::size_t count) {
  Sf2Font font = small_font();
  font.instruments[0][0].modulators = modulators(count);
  return font_refusal(sf2(font));
}

std::string with_modulators(std::size_t count) {
  Sf2Font font = small_font();
  Sf2Zones& zones = font.instruments[0];
  zones = {{.modulators = modulators(255), .target = Sf2Zone::global}};
  for (int amount = 1; zones.size() <= count / 256; ++amount)
    zones.push_back({.modulators = {{2, font::Generator::pan, amount}}});
  font.presets[0].zones[0].modulators = modulators(8 + count % 256);
  return font_refusal(sf2(font));
}

std::string with_frames(std::size_t count) {
  const OpenFont font{
      dls({.waves = {format_chunk(1, 1, 48'000, 8) + chunk("data", Blob(count, '\0'))}})};
  return said(font::read_sample(*font.file, font.layer().sample, 100));
}

std::vector<Limit> font_limits() {
  return {
      {"Chunks", 1'048'576, "1048576 chunks", with_chunks},
      {"Records", 65'536, "65536 records", with_records},
      {"Zones", 131'072, "131072 zones", with_zones},
      {"ZonesUnderAPreset", 1'048'576, "1048576 instrument zones", with_zones_under_preset},
      {"ModulatorsInAZone", 256, "256 modulators", with_modulators_in_zone},
      {"Modulators", 1'048'576, "1048576 modulators", with_modulators},
      {"Frames", 33'554'432, "33554432 frames", with_frames},
  };
}

using FontLimitDeathTest = testing::TestWithParam<Limit>;

TEST_P(FontLimitDeathTest, IsAcceptedAtItsValueAndRefusedJustPastIt) {
  expect_enforced(GetParam());
}

INSTANTIATE_TEST_SUITE_P(Fonts, FontLimitDeathTest, testing::ValuesIn(font_limits()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace earshot::test

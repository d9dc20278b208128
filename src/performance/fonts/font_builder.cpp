#include "performance/fonts/font_builder.hpp"

#include <algorithm>
#include <tuple>

#include "performance/fonts/limits.hpp"

namespace earshot::font {

Generators default_generators() {
  using enum Generator;
  Generators values;
  for (const Generator time :
       {lfo_delay, vibrato_delay, envelope_delay, envelope_attack, envelope_hold, envelope_decay,
        envelope_release, volume_delay, volume_attack, volume_hold, volume_decay, volume_release})
    values[time] = -12'000;
  values[cutoff] = 13'500;
  values[scale_tuning] = 100;
  values[fixed_key] = values[fixed_velocity] = values[root_key] = -1;
  return values;
}

bool FontBuilder::ListOrder::operator()(const std::vector<Modulator>& a,
                                        const std::vector<Modulator>& b) const {
  if (a.size() != b.size()) return a.size() < b.size();
  const auto fields = [](const Modulator& each) {
    return std::tie(each.source, each.amount_source, each.destination, each.absolute, each.amount);
  };
  return std::ranges::lexicographical_compare(a, b, {}, fields, fields);
}

std::uint32_t FontBuilder::add_sample(Sample sample) {
  if (sample.looping == Looping::never) sample.loop_start = sample.loop_end = 0;
  const auto [entry, is_new] =
      sample_indexes_.try_emplace(sample, static_cast<std::uint32_t>(font_.samples.size()));
  if (is_new) font_.samples.push_back(sample);
  return entry->second;
}

std::uint32_t FontBuilder::add_modulators(const ModulatorSet& modulators) {
  if (modulators.overflowed()) refuse(zone_modulator_limit.error());
  if (refused()) return 0;
  const auto [entry, is_new] = list_indexes_.try_emplace(
      modulators.active(), static_cast<std::uint32_t>(font_.modulator_lists.size()));
  if (is_new) {
    font_.modulator_lists.push_back(entry->first);
    modulators_ += entry->first.size();
    if (modulators_ > modulator_limit.most) refuse(modulator_limit.error());
  }
  return entry->second;
}

std::uint32_t FontBuilder::add_instrument(std::vector<Zone> zones) {
  font_.instruments.push_back(std::move(zones));
  return static_cast<std::uint32_t>(font_.instruments.size() - 1);
}

void FontBuilder::add_zone(std::vector<Zone>& zones, Zone zone) {
  zone.highest_key = std::min<std::uint8_t>(zone.highest_key, 127);
  zone.highest_velocity = std::min<std::uint8_t>(zone.highest_velocity, 127);
  if (zone.lowest_key > zone.highest_key || zone.lowest_velocity > zone.highest_velocity) return;
  if (++zones_ > zone_limit.most) refuse(zone_limit.error());
  if (!refused()) zones.push_back(zone);
}

void FontBuilder::add_preset(int bank, int program, std::vector<Zone> zones) {
  if (refused() || font_.presets.contains({bank, program})) return;
  std::uint64_t reached = 0;
  for (const Zone& zone : zones) reached += font_.instruments[zone.target].size();
  if (reached > preset_zone_limit.most) refuse(preset_zone_limit.error());
  playable_ = playable_ || reached > 0;
  font_.presets[{bank, program}] = std::move(zones);
}

void FontBuilder::refuse(Error error) {
  if (!error_) error_ = std::move(error);
}

Result<Font> FontBuilder::finish() && {
  if (error_) return fail(*error_);
  if (!playable_) {
    return fail(Errc::bad_bank,
                "none of its presets has a sample that can be played; the samples are missing, "
                "damaged, in an unknown encoding or in a sound card's ROM");
  }
  return std::move(font_);
}

}  // namespace earshot::font

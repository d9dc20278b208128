#include "performance/fonts/modulator_set.hpp"

#include <algorithm>

#include "performance/fonts/limits.hpp"

namespace earshot::font {
namespace {

using namespace source;

bool is_valid(std::uint16_t bits) {
  if (bits >> curve_shift > switched >> curve_shift) return false;
  const int index = bits & index_mask;
  if ((index & controller) == 0) {
    return index == none || index == velocity || index == key || index == key_pressure ||
           index == channel_pressure || index == pitch_wheel || index == bend_range;
  }
  // Bank select, data entry, parameter numbers and channel modes are not controllers.
  const int number = index - controller;
  return number != 0 && number != 6 && number != 32 && number != 38 &&
         (number < 98 || number > 101) && number < 120;
}

bool bends_pitch(const Modulator& modulator) {
  return (modulator.destination == Generator::fine_tune ||
          modulator.destination == Generator::coarse_tune) &&
         ((modulator.source & index_mask) == pitch_wheel ||
          (modulator.amount_source & index_mask) == pitch_wheel);
}

/// An absent source counts as 1, whatever curve it names.
std::uint16_t plain(std::uint16_t bits) { return (bits & index_mask) == none ? none : bits; }

}  // namespace

ModulatorSet ModulatorSet::defaults() {
  ModulatorSet all;
  const auto add = [&](int from, Generator to, float amount) {
    all.set({.source = static_cast<std::uint16_t>(from), .destination = to, .amount = amount});
  };
  add(velocity | concave | falling, Generator::attenuation, 960);
  add(channel_pressure, Generator::vibrato_to_pitch, 50);
  add(controller | 1, Generator::vibrato_to_pitch, 50);
  add(controller | 7 | concave | falling, Generator::attenuation, 960);
  add(controller | 10 | bipolar, Generator::pan, 500);
  add(controller | 11 | concave | falling, Generator::attenuation, 960);
  add(controller | 91, Generator::reverb, 200);
  add(controller | 93, Generator::chorus, 200);
  return all;
}

void ModulatorSet::set(const Modulator& modulator, Identity identity) {
  if (!is_valid(modulator.source) || !is_valid(modulator.amount_source) || bends_pitch(modulator))
    return;
  const int compared = identity == Identity::with_curves ? 0xffff : index_mask;
  const auto same = std::ranges::find_if(modulators_, [&](const Modulator& each) {
    return ((each.source ^ modulator.source) & compared) == 0 &&
           ((each.amount_source ^ modulator.amount_source) & compared) == 0 &&
           each.destination == modulator.destination;
  });
  if (same != modulators_.end()) {
    *same = modulator;
  } else if (modulators_.size() < zone_modulator_limit.most) {
    modulators_.push_back(modulator);
  } else {
    overflowed_ = true;
  }
}

std::vector<Modulator> ModulatorSet::active() const {
  std::vector<Modulator> list;
  list.reserve(modulators_.size());
  for (Modulator modulator : modulators_) {
    modulator.source = plain(modulator.source);
    modulator.amount_source = plain(modulator.amount_source);
    if (modulator.amount != 0) list.push_back(modulator);
  }
  return list;
}

}  // namespace earshot::font

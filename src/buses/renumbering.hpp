#pragma once

#include <algorithm>

#include "earshot/mix.hpp"

namespace earshot {

/// The number that a bus of `before` has in `after`, by its name.
[[nodiscard]] inline Bus renumbered(Bus bus, const MixSetup& before, const MixSetup& after) {
  const auto old = std::ranges::find(before.buses, bus, &BusSetup::bus);
  if (old == before.buses.end() || old->name.empty()) return bus;
  const auto same = std::ranges::find(after.buses, old->name, &BusSetup::name);
  return same != after.buses.end() ? same->bus : bus;
}

}  // namespace earshot

#include <cstdint>

#include "mixer/spatial/hrtf_table.hpp"

namespace earshot {
namespace {

struct KemarRing {
  int elevation_degrees;
  int count;
};

#include "mixer/spatial/kemar_table.inc"

Hrtf::Ear kemar_ear(int index) {
  const auto& row = kemar_left_ears[index];
  Hrtf::Ear ear{.delay_seconds = static_cast<float>(row[Hrtf::filter_count]) * kemar_delay_unit};
  for (int f = 0; f < Hrtf::filter_count; ++f) {
    ear.weights[f] = static_cast<float>(row[f]) * kemar_unit;
  }
  return ear;
}

}  // namespace

Hrtf kemar_hrtf() {
  Hrtf hrtf;
  for (int tap = 0; tap < Hrtf::taps; ++tap) {
    for (int f = 0; f < Hrtf::filter_count; ++f) {
      hrtf.filters[f][tap] = static_cast<float>(kemar_taps[tap][f]) * kemar_unit;
    }
  }
  int first = 0;
  for (const auto [elevation_degrees, count] : kemar_rings) {
    Hrtf::Ring& ring = hrtf.rings.emplace_back();
    ring.elevation_degrees = static_cast<float>(elevation_degrees);
    for (int i = 0; i < count; ++i) {
      // The right ear hears what the left ear hears from the mirrored direction.
      ring.points.push_back({kemar_ear(first + i), kemar_ear(first + (count - i) % count)});
    }
    first += count;
  }
  return hrtf;
}

}  // namespace earshot

#pragma once

#include "effects/sound_request.hpp"

namespace earshot {

/// Which of an effect's traits the host chose. The rest follow the definition when that changes.
struct AskedTraits {
  bool loop = true, through_walls = true, bus = true, priority = true;
  bool min_distance = true, range = true;
  float reverb = 1;  ///< The host's factor, which multiplies the definition's.

  [[nodiscard]] static AskedTraits of(const SoundOptions& options) {
    return {options.loop,
            options.through_walls,
            options.bus != Bus::effects,
            options.priority != 0,
            options.min_distance.has_value(),
            options.range.has_value(),
            options.reverb};
  }

  /// Options that stand for the host's, as far as they decide what a definition can.
  [[nodiscard]] SoundOptions options(const protocol::Traits& traits, bool has_cone,
                                     const Space& space) const {
    const auto units = [&](bool is_asked, protocol::Decimal metres) {
      return is_asked ? std::optional{metres.value() * space.units_per_metre} : std::nullopt;
    };
    return {.loop = loop && traits.loops(),
            .merged_loop = traits.repeat == protocol::Repeat::merged,
            .min_distance = units(min_distance, traits.min_distance),
            .range = units(range, traits.range),
            .cone = has_cone ? std::optional{Cone{space.ahead}} : std::nullopt,
            .through_walls = through_walls && traits.through_walls,
            .priority = priority ? traits.priority : std::int16_t{0},
            .bus = bus ? traits.bus : Bus::effects,
            .reverb = reverb};
  }
};

}  // namespace earshot

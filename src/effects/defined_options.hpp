#pragma once

#include "earshot/definitions.hpp"
#include "effects/parameters.hpp"

namespace earshot {

/// The options that decide how a sound is heard, once its definition has filled in what the host
/// left at the defaults.
struct DefinedOptions {
  DefinedOptions(const SoundOptions& options, const SoundDefinition* sound)
      : loop{options.loop},
        through_walls{options.through_walls},
        bus{options.bus},
        priority{options.priority},
        reverb{options.reverb},
        min_distance{options.min_distance},
        range{options.range},
        cone{options.cone} {
    if (sound == nullptr) return;
    loop = loop || sound->loop;
    through_walls = through_walls || sound->through_walls;
    if (bus == Bus::effects) bus = sound->bus;
    if (priority == 0) priority = sound->priority;
    reverb *= sound->reverb;
    if (!min_distance) min_distance = sound->min_distance;
    if (!range) range = sound->range;
    if (cone && sound->cone)
      cone = {cone->direction, sound->cone->inner_degrees, sound->cone->outer_degrees,
              sound->cone->outer_volume};
  }

  bool loop, through_walls;
  Bus bus;
  std::int16_t priority;
  float reverb;
  std::optional<float> min_distance, range;
  std::optional<Cone> cone;
};

/// Whether any of the sound's curves or choices reads the parameter.
[[nodiscard]] inline bool uses_parameter(const SoundDefinition& sound, ParameterKey key) {
  return std::ranges::any_of(sound.parameters,
                             [key](const std::string& name) { return parameter_key(name) == key; });
}

/// The first values of the parameters that the sound uses.
[[nodiscard]] inline ParameterValues first_parameters(const SoundOptions& options,
                                                      const SoundDefinition& sound) {
  ParameterValues values;
  for (const Parameter& parameter : options.parameters) {
    if (const ParameterKey key = parameter_key(parameter.name); uses_parameter(sound, key))
      values.set(key, parameter.value);
  }
  return values;
}

}  // namespace earshot

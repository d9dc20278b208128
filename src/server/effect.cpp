#include "server/effect.hpp"

namespace earshot {

Result<Effect> make_effect(const SoundOptions& options, const SpaceConverter& space) {
  const protocol::Traits usual;
  const auto metres = [&](std::optional<float> units, protocol::Decimal otherwise) {
    return units ? space.distance(*units) : otherwise.value();
  };
  const float range = metres(options.range, usual.range);
  const float min_distance = metres(options.min_distance, usual.min_distance);
  const std::optional<Vec3> at = options.at ? space.place(*options.at) : std::nullopt;

  const auto refuse = [](std::string_view why) { return fail(Errc::bad_argument, why); };
  if (!std::isfinite(options.volume)) return refuse("its volume is not a finite number");
  if (!std::isfinite(options.pitch)) return refuse("its pitch is not a finite number");
  if (!(range > 0)) return refuse("its range must be more than 0");
  if (!(min_distance > 0)) return refuse("its min_distance must be more than 0");
  if (options.at && !at) return refuse("its place is not finite, or is over 10,000 km out");
  if (options.at && options.on) return refuse("it has both `at` and `on`; give one of them");
  if (static_cast<std::size_t>(options.bus) >= bus_count) return refuse("it has no such bus");

  constexpr float shortest = 0.01F;
  const float reach = std::clamp(range, shortest, world_radius);
  Effect effect{
      .traits = {.volume = to_volume(options.volume),
                 .pitch = protocol::Pitch{options.pitch},
                 // Some room must be left to fade in, or the edge of the range would be a step.
                 .min_distance =
                     protocol::Decimal{std::clamp(min_distance, shortest / 2, reach * 0.99F)},
                 .range = protocol::Decimal{reach},
                 .priority = options.priority,
                 .bus = options.bus,
                 .loop = options.loop},
      .anchor = {.time = to_duration(options.delay),
                 .position = to_duration(options.offset),
                 .fade_in = to_duration(options.fade_in)},
      .audience = options.to,
      .entity = options.on};
  effect.requests.place = at;
  std::vector<PlayerId>& players = effect.audience.players;
  std::ranges::sort(players);
  players.erase(std::unique(players.begin(), players.end()), players.end());
  return effect;
}

}  // namespace earshot

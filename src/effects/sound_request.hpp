#pragma once

#include "earshot/effects.hpp"
#include "effects/messages.hpp"

namespace earshot::protocol {

[[nodiscard]] inline Decimal to_volume(float volume) {
  return Decimal{std::clamp(volume, 0.0F, max_volume)};
}

/// A host's `SoundOptions` as they are sent: checked, rounded, and in metres.
struct SoundRequest {
  Traits traits;
  Anchor anchor;  ///< `anchor.time` is the delay.
  std::optional<Vec3> at;
  std::optional<Cone> cone;

  /// Errors give the cause without the sound's name.
  [[nodiscard]] static Result<SoundRequest> from(const SoundOptions& options,
                                                 const SpaceConverter& space,
                                                 const SoundDefinition* sound = nullptr);
};

}  // namespace earshot::protocol

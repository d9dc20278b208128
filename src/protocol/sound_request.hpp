#pragma once

#include "earshot/effects.hpp"
#include "protocol/effects.hpp"
#include "protocol/music_state.hpp"

namespace earshot::protocol {

/// The longest fade, delay, offset or glide.
inline constexpr Time longest_request = std::chrono::days{365};

[[nodiscard]] inline Time to_duration(Time time) {
  return std::clamp(time, Time{0}, longest_request);
}
[[nodiscard]] inline Decimal to_volume(float volume) {
  return Decimal{std::clamp(volume, 0.0F, max_volume)};
}

/// A host's `SoundOptions` as they travel: checked, rounded, and in metres.
struct SoundRequest {
  Traits traits;
  Anchor anchor;  ///< Its time is the delay.
  std::optional<Vec3> at;
  std::optional<Cone> cone;

  /// Errors give only the cause.
  [[nodiscard]] static Result<SoundRequest> from(const SoundOptions& options,
                                                 const SpaceConverter& space);
};

/// A session with no id, which begins at its first track.
[[nodiscard]] Result<MusicSession> make_session(MusicSession::Kind kind, const Playlist& tracks,
                                                const MusicOptions& options);

}  // namespace earshot::protocol

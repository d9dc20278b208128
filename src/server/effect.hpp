#pragma once

#include "core/glide.hpp"
#include "earshot/effects.hpp"
#include "protocol/effects.hpp"

namespace earshot {

/// The server's record of one sound. Places are in metres.
struct Effect {
  SoundIndex index{};
  protocol::Traits traits{};
  protocol::Anchor anchor{};  ///< Until the sound has begun, its time is the delay.
  Time length{0};
  std::optional<protocol::Stop> stop{};
  Audience audience{};

  std::optional<EntityId> entity{};
  bool entity_removed = false;
  std::size_t place_on_entity = 0;
  std::optional<Glide> path{};  ///< Empty: it has no place, or the server does not know it.

  bool begun = false;
  std::optional<Time> held_since{};

  /// What was asked since the last update.
  struct Requests {
    bool queued = false;
    std::optional<protocol::Decimal> volume{};
    std::optional<protocol::Pitch> pitch{};
    std::optional<Vec3> place{};
    std::optional<Time> stop_fade{};
    bool come_to_rest = false;
  } requests{};

  /// When it ends by itself or by its stop. Never, while it is held.
  [[nodiscard]] Time end() const {
    if (held_since) return Time::max();
    const Time natural = traits.loop
                             ? Time::max()
                             : anchor.time + std::chrono::ceil<Time>((length - anchor.position) /
                                                                     traits.pitch.value());
    return stop ? std::min(natural, stop->end()) : natural;
  }

  /// Moves the anchor up to `now` without changing what it says.
  void anchor_at(Time now) {
    const Time passed = now - anchor.time;
    if (passed <= Time{0}) return;
    anchor.time = now;
    anchor.position =
        std::min(anchor.position + std::chrono::round<Time>(passed * traits.pitch.value()),
                 protocol::longest_duration);
    anchor.faded += passed;
    if (anchor.faded >= anchor.fade_in) anchor.fade_in = anchor.faded = Time{0};
  }
};

/// The little of an effect that each player looks at on every tick, kept apart to stay in cache.
struct EffectStatus {
  enum class Phase : std::uint8_t { playing, held, over };

  Vec3 at{};
  float range = 0;  ///< 0: heard at any distance.
  /// Each goes up when that part of the effect changes.
  std::uint16_t state_revision = 0, motion_revision = 0, stop_revision = 0;
  Phase phase = Phase::playing;
  std::uint64_t seen_by = 0;  ///< Scratch for `EffectsView`.
};

/// Checks the host's options and converts them. Errors give only the cause.
[[nodiscard]] Result<Effect> make_effect(const SoundOptions& options, const SpaceConverter& space);

[[nodiscard]] inline protocol::Decimal to_volume(float volume) {
  return protocol::Decimal{std::clamp(volume, 0.0F, max_volume)};
}

/// The longest fade, delay, offset or glide.
inline constexpr Time longest_request = std::chrono::days{365};

[[nodiscard]] inline Time to_duration(Time time) {
  return std::clamp(time, Time{0}, longest_request);
}

}  // namespace earshot

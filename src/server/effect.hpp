#pragma once

#include "core/glide.hpp"
#include "protocol/sound_request.hpp"

namespace earshot {

/// The server's record of one sound. Places are in metres.
struct Effect {
  SoundIndex index{};
  protocol::Traits traits{};
  protocol::Anchor anchor{};  ///< Until the sound has begun, its time is the delay.
  Time length{0};
  std::optional<protocol::Stop> stop{};
  Audience audience{};  ///< Sorted, and never by owner.
  std::optional<protocol::Cone> cone{};
  std::optional<Prediction> predicted{};
  bool through_walls = false;

  std::optional<EntityId> entity{};
  std::uint8_t channel = 0;
  bool follows_entity = false;
  bool entity_removed = false;
  std::size_t place_on_entity = 0;
  std::optional<Glide> path{};  ///< Empty: it has no place, or the server does not know it.

  bool begun = false;
  Time began{0};
  std::optional<Time> held_since{};

  /// What was asked since the last update.
  struct Requests {
    bool queued = false;
    std::optional<protocol::Decimal> volume{};
    std::optional<protocol::Pitch> pitch{};
    std::optional<Vec3> place{};
    std::optional<protocol::Direction> direction{};
    std::optional<Time> stop_fade{};
    bool come_to_rest = false;
  } requests{};

  [[nodiscard]] bool is_for(PlayerId player) const {
    return std::ranges::binary_search(audience.players, player) ==
           (audience.kind == Audience::Kind::only);
  }

  /// When it ends by itself or by its stop. While it is held, only a stop with no fade can.
  [[nodiscard]] Time end() const {
    if (held_since) return stop && stop->end() <= *held_since ? stop->end() : Time::max();
    const Time natural = traits.loops()
                             ? Time::max()
                             : anchor.time + std::chrono::ceil<Time>((length - anchor.position) /
                                                                     traits.pitch.value());
    return stop ? std::min(natural, stop->end()) : natural;
  }

  /// An anchor that says the same, at `now` if that is later.
  [[nodiscard]] protocol::Anchor anchor_moved_to(Time now) const {
    const Time passed = now - anchor.time;
    if (passed <= Time{0}) return anchor;
    const Time position =
        std::min(anchor.position + std::chrono::round<Time>(passed * traits.pitch.value()),
                 protocol::longest_duration);
    if (anchor.faded + passed >= anchor.fade_in) return {now, position};
    return {now, position, anchor.fade_in, anchor.faded + passed};
  }
  void anchor_at(Time now) { anchor = anchor_moved_to(now); }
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

}  // namespace earshot

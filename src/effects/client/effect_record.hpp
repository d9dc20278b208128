#pragma once

#include "assets/loading/sound_library.hpp"
#include "effects/client/line_follower.hpp"
#include "effects/client/trajectory.hpp"
#include "effects/packets.hpp"
#include "effects/timeline.hpp"

namespace earshot {

/// What a client knows of one effect. Messages may come in any order, so a record can exist before
/// its sound is described.
struct EffectRecord {
  enum class Phase : std::uint8_t { undescribed, waiting, playing, over };
  struct State {
    protocol::Traits traits;
    protocol::Anchor anchor;
    std::optional<protocol::Cone> cone;
    bool operator==(const State&) const = default;

    [[nodiscard]] protocol::Timeline timeline() const { return {traits, anchor}; }
  };

  Phase phase = Phase::undescribed;
  protocol::NetSoundId net_id = 0;
  protocol::Sequence state_sequence = 0, applied_sequence = 0, motion_sequence = 0;
  Time forget_at{0};

  SoundLibrary::Asset* named = nullptr;  ///< Null while a snapshot's sound waits for its name.
  SoundLibrary::Asset* asset = nullptr;  ///< The asset to play, once acquired.
  bool acquired_as_loop = false;
  std::optional<Time> assumed_length;  ///< The server's guess, until checked against the file.
  SoundIndex index{};
  State state;  ///< As it is heard now. Later states wait for their time.
  std::optional<protocol::Stop> stop;
  protocol::Muffle muffle;
  std::uint64_t muffle_serial = 0;
  Hearing hearing;  ///< The last answer of this client's own occlusion test.
  bool tested = false;
  bool own = false;

  /// How long the sound takes to reach the listener. The record's other times leave this out.
  Time travel{0};
  bool travel_is_final = false;

  std::optional<EntityId> entity;
  std::size_t place_on_entity = 0;
  Trajectory track;
  bool moving = false, placed_by_host = false;

  VoiceId voice;
  Time voice_from{0};
  float level = 1;  ///< The level of its fade-out when this client joined the sound.
  LineFollower volume, pitch;
  bool turning = false;
  Time steered_at{0};   ///< It is never before the voice's start.
  double position = 0;  ///< How far into its file the voice is at `steered_at`, in seconds.

  std::optional<PredictionKey> prediction;
  std::optional<Time>
      predicted_at;  ///< In output time. Such a sound is not on the server's timeline.

  bool traced = false;
  std::optional<Fate> fate;

  [[nodiscard]] bool is_live() const { return phase == Phase::waiting || phase == Phase::playing; }
  [[nodiscard]] bool has_voice() const {
    return phase == Phase::playing && state.traits.repeat != protocol::Repeat::merged;
  }
  [[nodiscard]] bool has_turn() const { return volume.has_turn() || pitch.has_turn(); }
  [[nodiscard]] float muffle_gain() const { return muffle.gain.value() * hearing.volume; }
  [[nodiscard]] float cutoff() const { return std::min(muffle.cutoff(), hearing.cutoff); }
  [[nodiscard]] Falloff falloff() const {
    return {state.traits.min_distance.value(), state.traits.range.value()};
  }
};

}  // namespace earshot

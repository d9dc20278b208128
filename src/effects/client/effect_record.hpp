#pragma once

#include "assets/loading/sound_library.hpp"
#include "effects/client/trajectory.hpp"
#include "effects/packets.hpp"

namespace earshot {

/// What a client knows of one effect. Messages may come in any order, so a record can exist before
/// its sound is described. The record outlives the sound, so a resent start does not play again.
struct EffectRecord {
  enum class Phase : std::uint8_t { undescribed, waiting, playing, over };
  struct State {
    protocol::Traits traits;
    protocol::Anchor anchor;
    std::optional<protocol::Cone> cone;
    bool operator==(const State&) const = default;

    /// How far into its file the sound is, in seconds.
    [[nodiscard]] double position_at(Time time) const {
      return Seconds{anchor.position}.count() +
             Seconds{time - anchor.time}.count() * traits.pitch.value();
    }
  };

  Phase phase = Phase::undescribed;
  protocol::NetSoundId net_id = 0;
  protocol::Sequence state_sequence = 0, motion_sequence = 0;
  Time forget_at{0};

  SoundLibrary::Asset* named = nullptr;  ///< Null while a snapshot's sound waits for its name.
  SoundLibrary::Asset* asset = nullptr;  ///< The asset to play, once acquired.
  bool acquired_as_loop = false;
  std::optional<Time> assumed_length;  ///< The server's guess, until checked against the file.
  SoundIndex index{};
  State latest;   ///< As the server last said.
  State playing;  ///< The voice's state, which trails `latest` by the client's delay.
  std::optional<protocol::Stop> stop;
  protocol::Muffle muffle;
  std::uint64_t muffle_serial = 0;
  bool own = false;

  std::optional<EntityId> entity;
  std::size_t place_on_entity = 0;
  Trajectory track;
  bool moving = false, placed_by_host = false;

  VoiceId voice;
  Time voice_from{0};
  float level = 1;  ///< The level of its fade-out when this client joined the sound.

  std::optional<PredictionKey> prediction;
  std::optional<Time>
      predicted_at;  ///< In output time. Such a sound is not on the server's timeline.

  bool traced = false;
  std::optional<Fate> fate;

  [[nodiscard]] bool is_live() const { return phase == Phase::waiting || phase == Phase::playing; }
  [[nodiscard]] float gain() const { return playing.traits.volume.value() * level; }
  [[nodiscard]] Falloff falloff() const {
    return {playing.traits.min_distance.value(), playing.traits.range.value()};
  }
};

}  // namespace earshot

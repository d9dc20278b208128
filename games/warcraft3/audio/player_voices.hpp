#pragma once

#include "warcraft3/audio/game.hpp"

namespace earshot::warcraft3 {

[[nodiscard]] float pitch_of(const SoundParameters& parameters, float detune);
/// A sound's distance divided by its maximum distance, and at least 1. A sound gets no quieter
/// beyond its maximum distance.
[[nodiscard]] float overreach(const SoundParameters& parameters, Vec3 offset);
[[nodiscard]] float music_gain(const Mix& mix);

/// A request for a voice.
struct VoiceRequest {
  const SoundFile& file;
  const SoundParameters& parameters;
  float pitch = 1;
  std::optional<EntityId> on{};
  Vec3 at{};
  std::optional<EntityId> user{};
  std::optional<Cone> cone{};
  bool loops = false;
  Time offset{0}, fade_in{0};
};

/// One player's voices, under the game's caps. Each player has their own, as in the game.
class PlayerVoices {
 public:
  PlayerVoices(Game& game, PlayerId player, Listener& listener)
      : server_{game.server}, player_{player}, listener_{listener} {}

  /// Empty if the player is not connected, or the place is unknown.
  [[nodiscard]] std::optional<Vec3> offset_to(std::optional<EntityId> on, Vec3 at) const;
  /// Returns an empty id if the sound is refused.
  SoundId start(const VoiceRequest& request);
  /// A fading voice still counts toward the caps, and stays in its volume group.
  void stop(SoundId voice, Time fade = Time{0});
  void steer(SoundId voice, int volume, float distance);
  /// Call it when the player's mix has changed.
  void remix();
  void forget_ended();

 private:
  [[nodiscard]] float gain_of(const Voice& voice) const;
  /// The voices to stop to make room for a new one. Returns nothing if the new one is refused.
  [[nodiscard]] std::optional<std::vector<SoundId>> voices_to_steal(const Voice& newcomer,
                                                                    std::uint16_t flags) const;

  Server& server_;
  PlayerId player_;
  Listener& listener_;
};

}  // namespace earshot::warcraft3

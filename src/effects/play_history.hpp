#pragma once

#include <map>
#include <optional>

#include "assets/definitions/draw.hpp"

namespace earshot {

/// When each entity last played one defined sound.
class Cooldowns {
 public:
  /// Notes a play, unless the entity's last was less than `cooldown` ago.
  [[nodiscard]] bool try_play(std::optional<EntityId> entity, Time now, Time cooldown) {
    if (cooldown <= Time{0}) return true;
    if (played_.size() >= sweep_at_) {
      std::erase_if(played_, [&](const auto& each) { return now - each.second >= cooldown; });
      sweep_at_ = 2 * played_.size() + 16;
    }
    const auto [last, is_first] = played_.try_emplace(entity, now);
    if (!is_first && std::chrono::abs(now - last->second) < cooldown) return false;
    last->second = now;
    return true;
  }

 private:
  std::map<std::optional<EntityId>, Time> played_;
  std::size_t sweep_at_ = 16;
};

/// A predicted play's draw. The server and the client each work it out from the key and from that
/// player's previous predicted draw of the sound.
[[nodiscard]] inline Draw predicted_draw(const SoundDefinition& sound, std::optional<Draw> previous,
                                         PredictionKey key) {
  return next_draw(sound, previous, static_cast<std::uint64_t>(key));
}

}  // namespace earshot

#pragma once

#include <optional>
#include <unordered_map>

#include "earshot/effects.hpp"

namespace earshot {

/// The events that the host carries in this tick's entity snapshots.
///
/// A save updates the server too, and hosts save before, after or instead of a tick's own update.
/// So next to a save, an event ends only when the host has read it and time has moved on.
class SnapshotEvents {
 public:
  struct Event {
    SnapshotSound sound;
    // These fields are copied, because an entity is often removed as it dies.
    std::optional<PlayerId> owner;
    InstanceId instance{};

    bool was_read = false, began_at_save = false;
  };

  void raise(EntityId entity, const Event& event) { raised_[entity] = event; }
  void clear() { *this = {}; }

  void begin_tick(bool is_save, bool time_moved) {
    std::erase_if(current_, [&](const auto& entry) {
      const Event& event = entry.second;
      return (!is_save && !event.began_at_save) || (event.was_read && time_moved);
    });
    for (auto& [entity, event] : current_) event.began_at_save = event.began_at_save && is_save;
    for (auto& [entity, event] : raised_) (current_[entity] = event).began_at_save = is_save;
    raised_.clear();
  }

  /// Null if the entity has no event.
  [[nodiscard]] const Event* read(EntityId entity) {
    const auto found = current_.find(entity);
    if (found == current_.end()) return nullptr;
    found->second.was_read = true;
    return &found->second;
  }

 private:
  std::unordered_map<EntityId, Event> current_, raised_;
};

}  // namespace earshot

#pragma once

#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/glide.hpp"
#include "core/index_list.hpp"
#include "earshot/effects.hpp"

namespace earshot {

/// Where the host's entities are, in metres, and which emitters are attached to each.
class Entities {
 public:
  /// What became of an entity's path in one update.
  enum class Turn : std::uint8_t { none, moved, jumped };

  struct Entity {
    std::optional<Glide> path;  ///< Empty until the host sets the entity's position.
    IndexList<std::uint32_t> emitters;
    std::optional<PlayerId> owner;
    InstanceId instance{};

    // Requests since the last update. A glide starts from any position requested before it.
    std::optional<Vec3> next_place;
    std::optional<std::pair<Vec3, Time>> next_glide;
    bool next_jumps = false;
    bool moving = false;

    /// Whether the host has set anything on this entity.
    [[nodiscard]] bool is_described() const { return path || owner || instance != InstanceId{}; }
    [[nodiscard]] std::optional<Vec3> place(Time now) const {
      if (next_glide && next_glide->second == Time{0}) return next_glide->first;
      if (next_place || !path) return next_place;
      return path->at(now);
    }
  };

  void place(EntityId id, Vec3 at) {
    Entity& entity = moving(id);
    entity.next_place = at;
    entity.next_glide.reset();
  }
  void glide(EntityId id, Vec3 to, Time duration) {
    Entity& entity = moving(id);
    if (entity.next_glide && entity.next_glide->second == Time{0}) {
      entity.next_place = entity.next_glide->first;
    }
    entity.next_glide = {to, duration};
    entity.next_jumps = entity.next_jumps || duration == Time{0};
  }

  [[nodiscard]] Entity& operator[](EntityId id) { return entities_[id]; }
  [[nodiscard]] Entity* find(EntityId id) {
    const auto found = entities_.find(id);
    return found == entities_.end() ? nullptr : &found->second;
  }
  void set_instance(EntityId id, InstanceId instance) {
    if (instance == InstanceId{} && find(id) == nullptr) return;
    if (std::exchange(entities_[id].instance, instance) != instance)
      changed_instance_.push_back(id);
  }
  /// The entities that have changed instance since the last call.
  [[nodiscard]] std::vector<EntityId> drain_instance_changes() {
    return std::exchange(changed_instance_, {});
  }
  void erase(EntityId id) { entities_.erase(id); }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [id, entity] : entities_) visit(id, entity);
  }
  void restore(EntityId id, const std::optional<Glide>& path, std::optional<PlayerId> owner,
               InstanceId instance) {
    Entity& entity = moving(id);
    entity.instance = instance;
    entity.path = path;
    entity.owner = owner;
  }

  /// Delays every glide that is under way.
  void postpone(Time by) {
    // `moving_` is not used, because it lists an entity twice if it was removed and placed again.
    for (auto& [id, entity] : entities_) {
      if (!entity.moving || !entity.path) continue;
      entity.path->depart += by;
      entity.path->arrive += by;
    }
  }

  /// Carries out the requests, and calls `moved(entity, turn)` for each entity on the move.
  template <class Moved>
  void advance(Time before, Time now, const Moved& moved) {
    std::erase_if(moving_, [&](EntityId id) {
      Entity* const entity = find(id);
      if (entity == nullptr || !entity->moving) return true;
      moved(*entity, apply_requests(*entity, before, now));
      entity->moving = entity->path && entity->path->arrive > now;
      return !entity->moving;
    });
  }

 private:
  Entity& moving(EntityId id) {
    Entity& entity = entities_[id];
    if (!std::exchange(entity.moving, true)) moving_.push_back(id);
    return entity;
  }

  static Turn apply_requests(Entity& entity, Time before, Time now) {
    const std::optional<Vec3> place = std::exchange(entity.next_place, std::nullopt);
    const auto glide = std::exchange(entity.next_glide, std::nullopt);
    const bool asked_to_jump = std::exchange(entity.next_jumps, false);
    std::optional<Glide>& path = entity.path;
    // Hosts place every entity on every tick, and one that stands still must cost nothing.
    if (!glide && (!place || (path && path->arrive <= before && path->to == *place)))
      return Turn::none;
    const bool jumps = path && (asked_to_jump || (place && path->is_teleport(*place, before, now)));
    if (glide) {
      const Vec3 from = place.value_or(path ? path->at(now) : glide->first);
      path = Glide{from, glide->first, now, now + glide->second};
    } else {
      path = path ? path->step_to(*place, before, now, jumps) : Glide::resting(*place, now);
    }
    return jumps ? Turn::jumped : Turn::moved;
  }

  std::unordered_map<EntityId, Entity> entities_;
  std::vector<EntityId> moving_, changed_instance_;
};

}  // namespace earshot

#pragma once

// A player whose screen is split has several listeners, each with a place and perhaps an entity.

#include <algorithm>
#include <array>
#include <cassert>
#include <span>

#include "earshot/effects.hpp"

namespace earshot {

/// Where a player listens, in metres. There is always at least one place.
class Places {
 public:
  /// Replaces all of the places with one.
  void set(Vec3 place) {
    count_ = 1;
    places_[0] = place;
  }
  void add(Vec3 place) {
    assert(count_ < max_listeners);
    places_[count_++] = place;
  }
  [[nodiscard]] std::span<const Vec3> all() const { return {places_.data(), count_}; }
  [[nodiscard]] Vec3 first() const { return places_[0]; }

  [[nodiscard]] const Vec3& nearest(const Vec3& to) const {
    if (count_ == 1) [[likely]]
      return places_[0];
    return *std::ranges::min_element(all(), {}, [to](Vec3 at) { return dot(at - to, at - to); });
  }
  [[nodiscard]] float distance(Vec3 to) const { return length(to - nearest(to)); }

 private:
  std::uint32_t count_ = 1;
  std::array<Vec3, max_listeners> places_{};
};

/// The entities whose sounds a player hears as their own.
class OwnEntities {
 public:
  OwnEntities() = default;
  explicit OwnEntities(std::span<const EntityId> ids) : count_{ids.size()} {
    assert(ids.size() <= max_listeners);
    std::ranges::copy(ids, ids_.begin());
  }

  [[nodiscard]] std::span<const EntityId> all() const { return {ids_.data(), count_}; }
  [[nodiscard]] std::optional<EntityId> first() const {
    return count_ > 0 ? std::optional{ids_[0]} : std::nullopt;
  }
  [[nodiscard]] bool contains(const std::optional<EntityId>& id) const {
    return count_ > 0 && id && std::ranges::count(all(), *id) > 0;
  }
  bool operator==(const OwnEntities& other) const { return std::ranges::equal(all(), other.all()); }

 private:
  std::size_t count_ = 0;
  std::array<EntityId, max_listeners> ids_{};
};

}  // namespace earshot

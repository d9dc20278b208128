#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "server/effect.hpp"
#include "server/spatial_index.hpp"

namespace earshot {

/// Finds the effects that a player might hear, without looking at the rest.
class EffectFinder {
 public:
  /// Adds an effect, or follows a change of its place.
  void place(std::uint32_t slot, const Audience& audience, const EffectStatus& status) {
    if (audience.kind == Audience::Kind::only) {
      for (const PlayerId player : audience.players) addressed_[player].insert(slot);
    } else if (status.range > 0) {
      if (!placed_.holds(slot)) unplaced_.erase(slot);
      placed_.place(slot, status.at, status.range);
    } else {
      unplaced_.insert(slot);
    }
  }

  void remove(std::uint32_t slot, const Audience& audience) {
    placed_.remove(slot);
    unplaced_.erase(slot);
    if (audience.kind != Audience::Kind::only) return;
    for (const PlayerId player : audience.players) {
      const auto own = addressed_.find(player);
      if (own != addressed_.end() && own->second.erase(slot) > 0 && own->second.empty()) {
        addressed_.erase(own);
      }
    }
  }

  /// Visits the slots of the effects in range of `at`, those with no place, and those addressed to
  /// `player` wherever they are.
  template <class Visit>
  void for_each_candidate(PlayerId player, Vec3 at, const Visit& visit) {
    for (const std::uint32_t slot : placed_.holding(at)) visit(slot);
    for (const std::uint32_t slot : unplaced_) visit(slot);
    if (const auto own = addressed_.find(player); own != addressed_.end()) {
      for (const std::uint32_t slot : own->second) visit(slot);
    }
  }

 private:
  SpatialIndex placed_;
  std::set<std::uint32_t> unplaced_;
  std::unordered_map<PlayerId, std::set<std::uint32_t>> addressed_;
};

}  // namespace earshot

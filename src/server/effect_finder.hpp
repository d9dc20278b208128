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
  /// Adds an effect, or follows a change of its place or instance.
  void place(std::uint32_t slot, const Effect& effect, const EffectStatus& status) {
    const Audience& audience = effect.audience;
    if (status.awaits_place) return;
    if (audience.kind == Audience::Kind::only) {
      for (const PlayerId player : audience.players) addressed_[player].insert(slot);
    } else if (status.range > 0) {
      if (!placed_.holds(slot)) unplaced_.erase(slot);
      placed_.place(slot, status.at, status.range, static_cast<std::uint64_t>(effect.instance));
      has_shared_ = has_shared_ || effect.instance == every_instance;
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
  void for_each_candidate(PlayerId player, Vec3 at, InstanceId instance, const Visit& visit) {
    for (const InstanceId layer : {instance, every_instance}) {
      for (const std::uint32_t slot : placed_.holding(at, static_cast<std::uint64_t>(layer)))
        visit(slot);
      if (!has_shared_) break;
    }
    for (const std::uint32_t slot : unplaced_) visit(slot);
    if (const auto own = addressed_.find(player); own != addressed_.end()) {
      for (const std::uint32_t slot : own->second) visit(slot);
    }
  }

 private:
  SpatialIndex placed_;
  bool has_shared_ = false;  // Whether a placed effect was ever in every instance.
  std::set<std::uint32_t> unplaced_;
  std::unordered_map<PlayerId, std::set<std::uint32_t>> addressed_;
};

}  // namespace earshot

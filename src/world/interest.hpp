#pragma once

// Interest management: which emitters reach a player.

#include <set>
#include <unordered_map>

#include "world/player.hpp"
#include "world/spatial_index.hpp"

namespace earshot {

/// Where an emitter can be heard.
struct EmitterRange {
  static constexpr float everywhere = 0, nowhere = -1;

  Vec3 at{};
  float radius = everywhere;

  [[nodiscard]] bool is_placed() const { return radius > 0; }
  /// A `margin` over 1 keeps a listener on the edge from entering and leaving on every tick.
  [[nodiscard]] bool reaches(const Places& listener, float margin = 1) const {
    const Vec3 offset = at - listener.nearest(at);
    const float reach = radius * margin;
    return is_placed() ? dot(offset, offset) < reach * reach : radius == everywhere;
  }
};

[[nodiscard]] inline bool is_heard_in(InstanceId emitters, InstanceId listeners) {
  return emitters == listeners || emitters == every_instance;
}

/// Finds the emitters of one feature that a player might hear, without looking at the rest.
/// Emitters are known by their slots, which are small numbers.
class Interest {
 public:
  /// Adds an emitter, or follows a change of its position or instance. To change its radius,
  /// remove it first.
  void place(std::uint32_t slot, EmitterRange range, InstanceId instance,
             const Audience& audience = {}) {
    if (range.radius == EmitterRange::nowhere) return;
    if (audience.kind == Audience::Kind::only) {
      for (const PlayerId player : audience.players) addressed_[player].insert(slot);
    } else if (range.is_placed()) {
      if (!placed_.holds(slot)) unplaced_.erase(slot);
      placed_.place(slot, range.at, range.radius, static_cast<std::uint64_t>(instance));
      has_shared_ = has_shared_ || instance == every_instance;
    } else {
      unplaced_.insert(slot);
    }
  }

  void remove(std::uint32_t slot, const Audience& audience = {}) {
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

  /// Visits the emitters in range of the player, those with no position, and those addressed to
  /// the player wherever they are. Some may be of another instance.
  template <class Visit>
  void for_each_candidate(const ConnectedPlayer& player, const Visit& visit) {
    for (const InstanceId layer : {player.instance, every_instance}) {
      for (const std::uint32_t slot : in_range(player.at, layer)) visit(slot);
      if (!has_shared_ || layer == every_instance) break;
    }
    for (const std::uint32_t slot : unplaced_) visit(slot);
    if (const auto own = addressed_.find(player.id); own != addressed_.end()) {
      for (const std::uint32_t slot : own->second) visit(slot);
    }
  }

 private:
  /// The positioned emitters that reach any of the places, each once.
  [[nodiscard]] std::span<const std::uint32_t> in_range(const Places& places, InstanceId instance) {
    const auto layer = static_cast<std::uint64_t>(instance);
    if (places.all().size() == 1) return placed_.holding(places.first(), layer);
    gathered_.clear();
    for (const Vec3 place : places.all())
      std::ranges::copy(placed_.holding(place, layer), std::back_inserter(gathered_));
    std::ranges::sort(gathered_);
    return {gathered_.begin(), std::ranges::unique(gathered_).begin()};
  }

  SpatialIndex placed_;
  std::vector<std::uint32_t> gathered_;
  bool has_shared_ = false;  // Whether a positioned emitter was ever in every instance.
  std::set<std::uint32_t> unplaced_;
  std::unordered_map<PlayerId, std::set<std::uint32_t>> addressed_;
};

/// Paces work that is done for each player a few times a second.
class ReviewTimer {
 public:
  [[nodiscard]] bool try_begin(PlayerId player, Time now, Time interval) {
    if (now < next_) return false;
    // Each player's first wait differs, which spreads the work over the ticks.
    const auto eighths =
        static_cast<int>(next_ < now - interval ? 1 + static_cast<std::uint64_t>(player) % 8 : 8);
    next_ = now + interval * eighths / 8;
    return true;
  }
  void expire() { next_ = Time::min(); }

 private:
  Time next_ = Time::min();
};

}  // namespace earshot

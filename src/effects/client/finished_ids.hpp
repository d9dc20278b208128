#pragma once

#include <unordered_map>

#include "core/timed_queue.hpp"
#include "net/fields.hpp"

namespace earshot {

/// The ids of sounds that are over, so that a resent start does not play again. A server counts its
/// ids up, so they are kept in groups of one bit each.
class FinishedIds {
 public:
  [[nodiscard]] std::size_t group_count() const { return groups_.size(); }

  [[nodiscard]] bool contains(protocol::NetSoundId id) const {
    const auto found = groups_.find(id / group_size);
    return found != groups_.end() && (found->second.bits >> id % group_size & 1) != 0;
  }

  /// The id is remembered at least until `until`.
  void add(protocol::NetSoundId id, Time until) {
    const auto [found, is_new] = groups_.try_emplace(id / group_size, Group{0, until});
    found->second.bits |= std::uint64_t{1} << id % group_size;
    found->second.until = std::max(found->second.until, until);
    if (is_new) expiries_.add(until) = found->first;
  }

  void forget(Time now) {
    std::vector<std::uint64_t> extended;
    expiries_.take_due(now, [&](Time /*due*/, std::uint64_t group) {
      if (groups_[group].until > now) {
        extended.push_back(group);
      } else {
        groups_.erase(group);
      }
    });
    for (const std::uint64_t group : extended) expiries_.add(groups_[group].until) = group;
  }

 private:
  static constexpr std::uint64_t group_size = 64;
  struct Group {
    std::uint64_t bits = 0;
    Time until{0};
  };

  std::unordered_map<std::uint64_t, Group> groups_;
  TimedQueue<std::uint64_t> expiries_;
};

}  // namespace earshot

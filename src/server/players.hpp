#pragma once

#include <algorithm>
#include <memory>
#include <tuple>
#include <vector>

#include "core/prefetch.hpp"
#include "server/remote_player.hpp"

namespace earshot {

/// The connected players.
class Players {
 public:
  /// False if the player is there already.
  [[nodiscard]] bool add(PlayerId id, Realm& realm) {
    if (find(id) != nullptr) return false;
    players_.emplace(position_of(id), id, std::make_unique<RemotePlayer>(id, realm));
    turns_.clear();
    return true;
  }
  void erase(PlayerId id) {
    if (find(id) == nullptr) return;
    players_.erase(position_of(id));
    turns_.clear();
  }
  [[nodiscard]] RemotePlayer* find(PlayerId id) {
    const auto found = position_of(id);
    return found != players_.end() && found->first == id ? found->second.get() : nullptr;
  }

  template <class Visit>
  void for_each(const Visit& visit) {
    for (auto& [id, player] : players_) visit(*player);
  }

  /// Neighbours hear the same sounds, so taking them together keeps those in the processor's cache.
  template <class Visit>
  void for_each_nearby_in_turn(const Visit& visit) {
    constexpr int rounds_between_sorts = 64;
    if (turns_.empty() || ++rounds_ % rounds_between_sorts == 0) sort();
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      // A large world's players do not fit in the cache: fetch each, and then what it points to.
      if (i + 2 < turns_.size()) prefetch(turns_[i + 2].player, sizeof(RemotePlayer));
      if (i + 1 < turns_.size()) turns_[i + 1].player->prefetch();
      visit(turns_[i].id, *turns_[i].player);
    }
  }

 private:
  using Entry = std::pair<PlayerId, std::unique_ptr<RemotePlayer>>;
  struct Turn {
    int strip;
    float along;
    PlayerId id;
    RemotePlayer* player;
  };

  [[nodiscard]] std::vector<Entry>::iterator position_of(PlayerId id) {
    return std::ranges::lower_bound(players_, id, {}, &Entry::first);
  }

  void sort() {
    turns_.clear();
    for (auto& [id, player] : players_) {
      const Vec3 at = player->effects().place();
      turns_.push_back(
          {static_cast<int>(at.x / (2 * default_range_metres)), at.y, id, player.get()});
    }
    std::ranges::sort(turns_, {},
                      [](const Turn& turn) { return std::tuple{turn.strip, turn.along, turn.id}; });
  }

  std::vector<Entry> players_;  // By id. Unlike a map's nodes, this stays in the cache.
  std::vector<Turn> turns_;
  unsigned rounds_ = 0;
};

}  // namespace earshot

#pragma once

#include <map>

#include "earshot/client.hpp"
#include "scene/orders.hpp"

namespace earshot::cli {

/// Carries a script's orders out on a client, as its player would.
class Hands {
 public:
  Hands(Client& client, Mounts mounts) : client_{client}, mounts_{std::move(mounts)} {}

  /// Fails if the song cannot be read or performed.
  [[nodiscard]] Result<void> carry_out(const Order& order, Time now);
  /// Lifts the keys whose time is up.
  void update(Time now);

 private:
  void press(const NoteOrder& order, Time now);

  Client& client_;
  Mounts mounts_;
  std::vector<Instrument> layers_;            // Each instrument has one, while there are enough.
  std::map<std::pair<int, int>, Time> keys_;  // By layer and key: when it is to be lifted.
};

}  // namespace earshot::cli

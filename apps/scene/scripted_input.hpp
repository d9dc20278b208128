#pragma once

#include <map>

#include "earshot/client.hpp"
#include "scene/orders.hpp"

namespace earshot::apps {

/// Executes a script's orders on a client, in place of a player's input.
class ScriptedInput {
 public:
  ScriptedInput(Client& client, Mounts mounts) : client_{client}, mounts_{std::move(mounts)} {}

  /// Fails if the song cannot be read or performed.
  [[nodiscard]] Result<void> execute(const Order& order, Time now);
  /// Releases the keys whose notes have ended.
  void update(Time now);

 private:
  [[nodiscard]] int layer_for(Instrument instrument);
  void press(const NoteOrder& order, Time now);
  void move(const ControlOrder& order);

  Client& client_;
  Mounts mounts_;
  std::vector<Instrument> layers_;            // The instrument of each live layer.
  std::map<std::pair<int, int>, Time> keys_;  // Release times, by layer and key.
};

}  // namespace earshot::apps

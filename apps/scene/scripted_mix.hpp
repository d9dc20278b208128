#pragma once

#include <deque>

#include "earshot/client.hpp"
#include "scene/mix_state.hpp"
#include "scene/orders.hpp"

namespace earshot::apps {

/// Makes a script's changes to a client's mix, each when the client plays that moment of the scene.
class ScriptedMix {
 public:
  ScriptedMix(Client& client, const ClientOptions& options);

  /// Sets the real listener's preferences.
  void set_preferences(const Preferences& own);
  void add(const MixState& mix);
  void add(const MeterOrder& order) { meters_.push_back(order); }
  /// Makes the changes that are due, and reads the meters that are.
  void update();
  /// Undoes all that the script has set.
  void reset();

  std::function<void(std::string_view)> print_meter = [](std::string_view) {};

 private:
  void apply(const MixState& next, Time now);
  void apply_bus(Bus bus, const MixState& next, Time now);
  void apply_preferences();

  Client& client_;
  MixSetup setup_;
  Speakers own_speakers_;
  Preferences own_preferences_;
  MixState applied_;
  std::deque<MixState> coming_;
  std::deque<MeterOrder> meters_;
};

}  // namespace earshot::apps

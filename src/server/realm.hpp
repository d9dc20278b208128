#pragma once

#include "earshot/server.hpp"
#include "server/call_guard.hpp"
#include "server/connection.hpp"
#include "server/server_clock.hpp"
#include "server/sound_table.hpp"
#include "server/soundtracks.hpp"
#include "server/world_effects.hpp"

namespace earshot {

/// What all of a server's players share.
struct Realm {
  Realm(ServerOptions chosen, SpaceConverter converter)
      : options{guarded(std::move(chosen))},
        space{converter},
        outlet{options.send},
        table{options},
        world{{options.replicate_entities, options.only_clients_know_places}},
        soundtracks{options.soundtrack, guard} {}

  CallGuard guard;
  ServerOptions options;
  SpaceConverter space;
  ServerClock clock;
  Connection::Outlet outlet;
  SoundTable table;
  WorldEffects world;
  Soundtracks soundtracks;
  std::vector<Verdict> verdicts;  ///< That the host has yet to be told.
  bool has_instances = false;     ///< Whether a player was ever moved to another.

 private:
  [[nodiscard]] ServerOptions guarded(ServerOptions chosen) {
    chosen.send = guard.shut_during(std::move(chosen.send));
    chosen.hearing = guard.shut_during(std::move(chosen.hearing));
    chosen.on_problem = guard.shut_during(std::move(chosen.on_problem));
    chosen.performances.relay = guard.shut_during(std::move(chosen.performances.relay));
    return chosen;
  }
};

}  // namespace earshot

#pragma once

#include "earshot/server.hpp"
#include "server/connection.hpp"
#include "server/sound_table.hpp"
#include "server/soundtracks.hpp"
#include "server/world_effects.hpp"

namespace earshot {

/// What all of a server's players share.
struct Realm {
  Realm(ServerOptions chosen, SpaceConverter converter)
      : options{std::move(chosen)},
        space{converter},
        outlet{options.send},
        table{options.mounts, options.on_problem},
        world{options.replicate_entities},
        soundtracks{options.soundtrack} {}

  ServerOptions options;
  SpaceConverter space;
  Connection::Outlet outlet;
  SoundTable table;
  WorldEffects world;
  Soundtracks soundtracks;
  std::vector<Verdict> verdicts;  ///< That the host has yet to be told.
};

}  // namespace earshot

#pragma once

#include <functional>
#include <map>

#include "earshot/server.hpp"
#include "scene/orders.hpp"

namespace earshot::cli {

/// The songs that a script has set going. It does what a game's party system would: it makes
/// bands, and starts each when its members are ready.
class Gigs {
 public:
  using Tell = std::function<void(PlayerId, const Order&)>;

  Gigs(Server& server, Tell tell) : server_{server}, tell_{std::move(tell)} {}

  /// A solo or a band, with nobody in it yet.
  [[nodiscard]] BandId open(Seconds length);
  /// In place of whatever the player was playing. It does nothing once the gig is over.
  void add(BandId gig, PlayerId player, const SongOrder& order, Time now);
  /// With no player, all of them.
  void stop(BandId gig, std::optional<PlayerId> player = {});
  void forget(PlayerId player) { parts_.erase(player); }

  /// A player who connects late takes their part up where it has got to.
  void note_connection(PlayerId player, Time now);
  void update(Time now);

 private:
  struct Gig {
    Seconds length;
    std::optional<Time> first_ready{}, began{};
  };
  struct Part {
    BandId gig;
    SongOrder order;
  };

  Server& server_;
  Tell tell_;
  std::map<BandId, Gig> gigs_;
  std::map<PlayerId, Part> parts_;
  std::uint64_t count_ = 0;
};

}  // namespace earshot::cli

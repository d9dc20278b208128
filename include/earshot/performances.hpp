#pragma once

#include <functional>
#include <vector>

#include "earshot/chunks.hpp"
#include "earshot/musician.hpp"
#include "earshot/packet.hpp"

namespace earshot {

/// A game's rules for players' music. Distances are in the host's units.
struct PerformanceRules {
  static constexpr int most_nearest = 256;

  /// Whether players may perform, unless `Performances::set_allowed` says otherwise.
  bool allowed = false;
  PerformanceBudget budget{};

  std::optional<float> loading_range{};  ///< Notes are sent and loaded within it. 100 m by default.
  std::optional<float> range{};          ///< They are heard within it. 40 m by default.
  std::optional<float> min_distance{};   ///< Within it they are at full volume. 5 m by default.
  int nearest = 64;                      ///< How many performers a player is sent at once.

  /// Whether every player is told who can perform, and who is playing what and where. If not, a
  /// player knows only of their band and of those in loading range.
  bool presence = true;
  /// A song starts this long after its first notes can have reached the server, so that listeners
  /// have time to load them. Up to 3 s.
  Time start_delay = std::chrono::milliseconds{500};

  /// Carries news of a performer to other servers' `Performances::import`. It may be lost or
  /// repeated. It must not call the server.
  std::function<void(PlayerId performer, Packet)> relay{};
};

class PerformanceHub;

/// The server's side of players' music. Get it from `Server::performances`, and use it on the
/// server's thread while the server lives. Calls about players who are not connected do nothing.
class Performances {
 public:
  explicit Performances(PerformanceHub& hub) : hub_{&hub} {}

  /// Forbidding a player also stops them.
  void set_allowed(PlayerId player, bool allowed);
  /// The same as `Server::set_instance`: performers are heard only in their own instance.
  void set_instance(PlayerId player, InstanceId instance);
  /// Only the host makes bands, so nobody joins one uninvited.
  void set_band(PlayerId player, BandId band);

  /// Starts all of its members who are ready. Those on the same song start together, or come in on
  /// it if the band is playing it.
  void start_band(BandId band);
  /// Ends the player's song or live notes, and their readiness.
  void stop(PlayerId player);

  /// In order of player, with those of other servers.
  [[nodiscard]] std::vector<Musician> musicians() const;
  [[nodiscard]] std::optional<Musician> find(PlayerId player) const;

  /// Takes what another server gave to `PerformanceRules::relay`. `now` is on this server's clock,
  /// which need not agree with the other's. Bad bytes change nothing.
  Result<void> import(Packet bytes, Time now);

 private:
  PerformanceHub* hub_;
};

}  // namespace earshot

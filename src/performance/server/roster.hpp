#pragma once

#include "performance/server/performance_interest.hpp"

namespace earshot {

/// The registry of musicians, the bands, and what players have been told of both.
class Roster {
 public:
  Roster(PerformanceInterest& interest, bool presence) : interest_{interest}, presence_{presence} {}

  /// Adds or updates a musician. `performance` may be null. Small moves are not sent.
  void list(Musician musician, const ServerPerformance* performance, Time now);
  void remove(PlayerId player);
  /// Positions are in metres.
  [[nodiscard]] const Musician* find(PlayerId player) const;
  [[nodiscard]] std::vector<Musician> all() const;

  void set_band(Subscriber& subscriber, BandId band);
  /// The band's members who are connected to this server.
  [[nodiscard]] std::vector<PlayerId> members(BandId band) const;

  void add_newcomer(PlayerId newcomer) { newcomers_.insert(newcomer); }
  void answer(PlayerId asker, PlayerId about) { queries_.emplace(asker, about); }
  void update(Time now);

 private:
  using Packets = std::vector<std::vector<std::uint8_t>>;
  struct Entry {
    Musician musician;
    Time placed{0};
  };

  [[nodiscard]] protocol::RegistryEntry listing(PlayerId player) const;
  void send(PlayerId player, const Packets& packets);
  void tell_everyone(const std::set<PlayerId>& changed);
  void tell_bands(const std::set<PlayerId>& changed);
  void answer_queries();

  PerformanceInterest& interest_;
  bool presence_;
  std::map<PlayerId, Entry> entries_;
  std::set<std::pair<BandId, PlayerId>> bands_;
  std::set<PlayerId> changed_, newcomers_;
  std::set<std::pair<PlayerId, PlayerId>> queries_;
  Time next_digest_ = Time::min();
};

}  // namespace earshot

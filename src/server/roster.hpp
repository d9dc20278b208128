#pragma once

#include "server/auditorium.hpp"

namespace earshot {

/// The registry of musicians, the bands, and what players have been told of both.
class Roster {
 public:
  Roster(Auditorium& auditorium, bool presence) : auditorium_{auditorium}, presence_{presence} {}

  /// Notes how a musician stands. `act` may be null. Small moves are not news.
  void list(Musician musician, const Act* act, Time now);
  void strike_off(PlayerId player);
  /// Places are in metres.
  [[nodiscard]] const Musician* find(PlayerId player) const;
  [[nodiscard]] std::vector<Musician> all() const;

  void set_band(Attendee& attendee, BandId band);
  /// Those who are connected to this server.
  [[nodiscard]] std::vector<PlayerId> members(BandId band) const;

  void greet(PlayerId newcomer) { newcomers_.insert(newcomer); }
  void answer(PlayerId asker, PlayerId about) { queries_.emplace(asker, about); }
  void update(Time now);

 private:
  using Packets = std::vector<std::vector<std::uint8_t>>;
  struct Entry {
    Musician musician;
    Time placed{0};
  };

  [[nodiscard]] protocol::Listing listing(PlayerId player) const;
  void send(PlayerId player, const Packets& packets);
  void tell_everyone(const std::set<PlayerId>& changed);
  void tell_bands(const std::set<PlayerId>& changed);
  void answer_queries();

  Auditorium& auditorium_;
  bool presence_;
  std::map<PlayerId, Entry> entries_;
  std::set<std::pair<BandId, PlayerId>> bands_;
  std::set<PlayerId> changed_, newcomers_;
  std::set<std::pair<PlayerId, PlayerId>> queries_;
  Time next_digest_ = Time::min();
};

}  // namespace earshot

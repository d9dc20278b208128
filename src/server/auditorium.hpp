#pragma once

#include <memory>

#include "server/act.hpp"
#include "server/remote_player.hpp"
#include "server/spatial_index.hpp"

namespace earshot {

/// A connected player, as a listener to performances.
struct Attendee {
  struct Shown {
    Act* act;
    protocol::Ticket ticket;
    Vec3 at;  ///< As it was last sent, like the muffle.
    protocol::Muffle muffle;
  };

  PlayerId id;
  RemotePlayer* player;
  BandId band{};
  protocol::ParcelChannel channel{};
  std::vector<Shown> shown{};
  protocol::Ticket last_ticket = 0;
  Time next_look = Time::min();
  bool is_busy = false;
  /// When the player's rate is used up: from when performances have their half of it again.
  Time next_share = Time::min();

  [[nodiscard]] Vec3 at() const { return player->effects().place(); }
  [[nodiscard]] InstanceId instance() const { return player->effects().instance(); }
};

/// The ranges of `PerformanceRules`, in metres.
struct PerformanceRanges {
  float loading = 0, hearing = 0, min_distance = 0;

  [[nodiscard]] static Result<PerformanceRanges> of(const PerformanceRules& rules,
                                                    const SpaceConverter& space);
};

/// Decides who hears which act, and sends them its notes.
class Auditorium {
 public:
  Auditorium(const Realm& realm, PerformanceRanges ranges) : realm_{realm}, ranges_{ranges} {}

  void connect(PlayerId id, RemotePlayer& player);
  void disconnect(PlayerId id);
  [[nodiscard]] Attendee* find(PlayerId id);
  [[nodiscard]] std::map<PlayerId, Attendee>& attendees() { return attendees_; }

  /// It lives until `close`.
  [[nodiscard]] Act& open(protocol::Billing billing, Vec3 at, InstanceId instance);
  /// Listeners fade it out at `time`.
  void close(Act& act, Time time);
  void move(Act& act, Vec3 at, InstanceId instance);

  /// False, and nothing is done, if the act has had a chunk of that index or it is long past.
  bool add_chunk(Act& act, const song::Chunk& chunk, protocol::ChunkBytes bytes, Time now);
  /// Notes and passes on the start or the end of a note. The caller has checked the ledger.
  void add_note(Act& act, const protocol::LiveNote& note, Time now);
  /// Sends the audience what is due, but not the performer, whose client may be the caller.
  void flush_audience(const Act& act, Time now);

  /// The attendee's channel has something to send.
  void wake(Attendee& attendee);
  void update(Time now);

 private:
  struct Candidate {
    float rank;
    Act* act;
    Attendee::Shown* shown;
  };

  void unveil(Act& act);
  void look_around(Attendee& attendee, Time now);
  void find_candidates(Attendee& attendee);
  /// Empty if the host says that it cannot be heard.
  [[nodiscard]] std::optional<protocol::Muffle> listen(const Attendee& attendee,
                                                       const Act& act) const;
  [[nodiscard]] Attendee::Shown show(Attendee& attendee, Act& act, protocol::Muffle muffle);
  void follow(Attendee& attendee, Attendee::Shown& shown, protocol::Muffle muffle);
  void post(Attendee& attendee, protocol::Ticket ticket, const protocol::Packed& packed);
  void broadcast(Act& act, const protocol::Packed& packed);
  void flush(Attendee& attendee, Time now);

  const Realm& realm_;
  PerformanceRanges ranges_;
  std::map<PlayerId, Attendee> attendees_;
  std::vector<Attendee*> busy_;
  std::vector<std::unique_ptr<Act>> acts_;  // By slot. Free ones are null.
  std::vector<std::uint32_t> free_slots_;
  std::uint64_t opened_ = 0;
  SpatialIndex index_;
  std::vector<Candidate> candidates_;
  std::vector<Attendee::Shown*> shown_by_slot_;  // All null, except during a look around.
  WireWriter wire_;
};

}  // namespace earshot

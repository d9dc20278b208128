#pragma once

#include "core/token_bucket.hpp"
#include "server/relay_in.hpp"
#include "server/relay_out.hpp"

namespace earshot {

/// This server's players as performers: it checks all that they send, and starts and stops them.
class Performers {
 public:
  Performers(const PerformanceRules& rules, Auditorium& auditorium, Roster& roster)
      : rules_{rules}, auditorium_{auditorium}, roster_{roster}, relay_{rules.relay} {}

  void take(Attendee& sender, const protocol::Request& request, Time now);
  /// A bad piece is an error, and the packet's other pieces are still taken.
  [[nodiscard]] Result<void> take(Attendee& sender, const protocol::ParcelPacket& packet, Time now);

  void set_allowed(Attendee& attendee, bool allowed, Time now);
  void start_band(BandId band, Time now);
  void stop(PlayerId player, Time now);
  void disconnect(PlayerId player, Time now);
  void update(Time now);

 private:
  struct Performer {
    Performer(Attendee& own, const PerformanceRules& rules);

    Attendee* attendee;
    bool allowed;
    std::optional<MusicianVersion> version;       // From their hello on.
    std::optional<MusicianVersion> next_version;  // It waits its turn, as it is news for all.
    std::optional<protocol::Offer> offer;         // That is waiting, or being played.
    std::optional<PlayerId> starter;
    Act* act = nullptr;
    protocol::NoteLedger begun;  // Every live note that has had its chance, in any act.
    Time heard{0};
    TokenBucket bytes, starts, questions;
    /// Sent at the next update, as the client may be the caller.
    std::vector<protocol::Notice> notices;

    [[nodiscard]] bool is_ready() const {
      return offer && offer->checksum && (act == nullptr || act->billing.live);
    }
    [[nodiscard]] bool plays_song() const { return act != nullptr && !act->billing.live; }
  };

  [[nodiscard]] Performer& performer(Attendee& attendee);
  [[nodiscard]] std::vector<Performer*> members(BandId band);
  void take(Performer& performer, const protocol::Hello& hello, Time now);
  void take(Performer& performer, const protocol::Query& query, Time now);
  void take(Performer& performer, const protocol::Offer& offer, Time now);
  void take(Performer& performer, const protocol::Gesture& gesture, Time now);
  /// These two are false if the piece is to be sent again later.
  [[nodiscard]] Result<bool> take(Performer& performer, protocol::Ticket ticket,
                                  const protocol::ChunkBytes& bytes, Time now);
  [[nodiscard]] bool take(Performer& performer, protocol::LiveNote note, Time now);

  /// Starts `lead`, who is ready, and all others who are ready on that song.
  void start_together(Performer& lead, std::span<Performer* const> band,
                      std::optional<PlayerId> starter, Time now);
  void cue(Performer& performer, Time origin, Time from, Time now);
  /// For the offered song from there, or else for live notes.
  void open_act(Performer& performer, Time origin, std::optional<Time> from, Time now);
  void close_act(Performer& performer, Time time);
  void halt(Performer& performer, protocol::Halt::Cause cause, Time now);
  void pass_on(Act& act, const protocol::LiveNote& note, Time now);
  void watch(Performer& performer, Time now);
  void publish(const Performer& performer, Time now);
  [[nodiscard]] Time lead_time(const Performer& performer) const;

  const PerformanceRules& rules_;
  Auditorium& auditorium_;
  Roster& roster_;
  RelayOut relay_;
  std::map<PlayerId, Performer> performers_;
};

}  // namespace earshot

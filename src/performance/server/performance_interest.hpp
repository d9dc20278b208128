#pragma once

#include <memory>

#include "performance/server/performance.hpp"
#include "world/interest.hpp"
#include "world/world.hpp"

namespace earshot {

/// A connected player, as a listener to performances.
struct Subscriber {
  struct Subscription {
    ServerPerformance* performance;
    protocol::NetSoundId net_id;
    Vec3 at;  ///< The position last sent. The muffle is also as last sent.
    protocol::Muffle muffle;
  };

  PlayerId id;
  ConnectedPlayer* player;
  BandId band{};
  protocol::AckedChannel channel{protocol::PacketFormat<protocol::PerformancePacket>::kind};
  std::vector<Subscription> subscriptions{};
  protocol::NetSoundId last_net_id = 0;
  ReviewTimer review_timer{};
  InstanceId reviewed_instance{};
  bool is_busy = false;
  /// While the player's rate is used up: when performances next get their half of that rate.
  Time next_share = Time::min();

  /// Where the player performs.
  [[nodiscard]] Vec3 at() const { return player->at.first(); }
  [[nodiscard]] float distance(Vec3 to) const { return player->at.distance(to); }
  [[nodiscard]] InstanceId instance() const { return player->instance; }
};

/// The ranges of `PerformanceRules`, in metres.
struct PerformanceRanges {
  float loading = 0, hearing = 0, min_distance = 0;

  [[nodiscard]] static Result<PerformanceRanges> of(const PerformanceRules& rules,
                                                    const SpaceConverter& space);
};

/// Decides who hears which performance, and sends them its notes.
class PerformanceInterest {
 public:
  PerformanceInterest(World& world, PerformanceRanges ranges) : world_{world}, ranges_{ranges} {}

  void connect(PlayerId id, ConnectedPlayer& player);
  void disconnect(PlayerId id);
  [[nodiscard]] Subscriber* find(PlayerId id);
  [[nodiscard]] std::map<PlayerId, Subscriber>& subscribers() { return subscribers_; }

  /// The performance lives until `close`.
  [[nodiscard]] ServerPerformance& open(protocol::PerformanceInfo info, Vec3 at,
                                        InstanceId instance);
  /// Listeners fade the performance out at `time`.
  void close(ServerPerformance& performance, Time time);
  void move(ServerPerformance& performance, Vec3 at, InstanceId instance);

  /// Returns false and does nothing if the chunk is a duplicate or is long past.
  bool add_chunk(ServerPerformance& performance, const song::Chunk& chunk,
                 protocol::ChunkBytes bytes, Time now);
  /// Records and forwards the start or end of a note. The caller must have checked the tracker.
  void add_note(ServerPerformance& performance, const protocol::LiveNote& note, Time now);
  /// Records and forwards the changes that are new.
  void add_controls(ServerPerformance& performance, const protocol::LiveControls& controls);
  /// Flushes every subscriber except the performer, whose client may be the caller.
  void flush_audience(const ServerPerformance& performance, Time now);

  /// Marks the subscriber's channel as having something to send.
  void wake(Subscriber& subscriber);
  void update(Time now);

 private:
  struct Candidate {
    float rank;
    ServerPerformance* performance;
    Subscriber* subscriber;
    Subscriber::Subscription* subscription;
    /// Empty if the host says that the performance cannot be heard.
    std::optional<protocol::Muffle> muffle = protocol::Muffle{};
  };

  void place(const ServerPerformance& performance);
  void publish(ServerPerformance& performance);
  void review(Subscriber& subscriber, Time now);
  void find_candidates(Subscriber& subscriber);
  /// Sets the muffle of each candidate.
  void test_occlusion();
  [[nodiscard]] Subscriber::Subscription subscribe(Subscriber& subscriber,
                                                   ServerPerformance& performance,
                                                   protocol::Muffle muffle);
  void follow(Subscriber& subscriber, Subscriber::Subscription& subscription,
              protocol::Muffle muffle);
  void post(Subscriber& subscriber, protocol::NetSoundId net_id,
            const protocol::EncodedPayload& encoded);
  void broadcast(ServerPerformance& performance, const protocol::EncodedPayload& encoded);
  void flush(Subscriber& subscriber, Time now);

  World& world_;
  PerformanceRanges ranges_;
  std::map<PlayerId, Subscriber> subscribers_;
  std::vector<Subscriber*> busy_;
  std::vector<std::unique_ptr<ServerPerformance>> performances_;  // By slot. Free ones are null.
  std::vector<std::uint32_t> free_slots_;
  std::uint64_t opened_ = 0;
  Interest emitters_;
  std::vector<Candidate> candidates_;
  std::vector<Subscriber::Subscription*>
      subscriptions_by_slot_;  // All null, except during a review.
  WireWriter wire_;
};

}  // namespace earshot

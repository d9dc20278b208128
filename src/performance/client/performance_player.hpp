#pragma once

#include <set>

#include "core/interval_timer.hpp"
#include "core/occlusion_batch.hpp"
#include "performance/client/live_performance.hpp"
#include "performance/client/performance_link.hpp"
#include "performance/client/song_performance.hpp"

namespace earshot {

/// Plays the performances that the server sends.
class PerformancePlayer {
 public:
  /// Where the host has placed an entity on this client, if it has.
  using FindEntity = std::function<std::optional<Vec3>(EntityId)>;

  PerformancePlayer(Sampler& sampler, PerformanceLink& link, FindEntity find_entity,
                    const ClientOptions& options, SpaceConverter space)
      : sampler_{sampler},
        link_{link},
        find_entity_{std::move(find_entity)},
        curve_{options.rules.curve},
        occlusion_{options.occlusion, space},
        occlusion_timer_{protocol::to_duration(options.occlusion_interval)} {}

  /// Returns false if there is no room for the message yet.
  [[nodiscard]] Result<bool> handle(const protocol::PerformanceMessage& message);
  void update(const Listeners& listeners);
  /// Fades out and removes all performances.
  void clear();

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [net_id, record] : records_) {
      if (const ClientPerformance* performance = record.performance())
        visit(*performance, record.end.has_value());
    }
  }

  std::set<PlayerId> muted;

 private:
  /// The state of one performance, whose messages may arrive in any order.
  struct Record {
    std::unique_ptr<SongPerformance> song;
    std::unique_ptr<LivePerformance> live;
    std::optional<protocol::PerformanceBegun> begun;  // Kept until the performance can be created.
    std::vector<song::Chunk> early_chunks;
    std::vector<LiveEvent> early_events;
    std::optional<protocol::PerformerPosition> position;
    std::optional<Time> end;
    std::uint64_t position_number = 0, end_number = 0;
    std::optional<Hearing> hearing;  // The last answer of this client's own occlusion test.
    bool is_over = false;

    [[nodiscard]] ClientPerformance* performance() const {
      return song ? static_cast<ClientPerformance*>(song.get()) : live.get();
    }
  };

  [[nodiscard]] bool has_songs() const;
  [[nodiscard]] static bool add_live(Record& record, const LiveEvent& event);
  void open(Record& record);
  [[nodiscard]] std::optional<Vec3> host_position(const ClientPerformance& performance) const;
  void test_occlusion(const Listeners& listeners);
  void time_live_performances(Time elapsed);

  Sampler& sampler_;
  PerformanceLink& link_;
  FindEntity find_entity_;
  DistanceCurve curve_;
  OcclusionBatch occlusion_;
  IntervalTimer occlusion_timer_;
  std::map<protocol::NetSoundId, Record> records_;
  std::map<PlayerId, ClientPerformance::Loads>
      loads_;  // Kept so that restarting a performance does not refill its bucket.
  Time last_update_{0};
};

}  // namespace earshot

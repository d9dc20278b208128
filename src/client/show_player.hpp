#pragma once

#include <set>

#include "client/effect_player.hpp"
#include "client/live_show.hpp"
#include "client/performance_link.hpp"
#include "client/song_show.hpp"

namespace earshot {

/// Plays the performances that the server sends.
class ShowPlayer {
 public:
  ShowPlayer(Sampler& sampler, PerformanceLink& link, const EffectPlayer& effects,
             DistanceCurve curve)
      : sampler_{sampler}, link_{link}, effects_{effects}, curve_{curve} {}

  /// False if there is no room for it yet.
  [[nodiscard]] Result<bool> take(const protocol::Parcel& parcel);
  void update(const Ears& ears);
  /// Fades and forgets them all.
  void clear();

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [ticket, record] : records_) {
      if (const Show* show = record.show()) visit(*show, record.end.has_value());
    }
  }

  std::set<PlayerId> muted;

 private:
  /// Its parcels come in any order.
  struct Record {
    std::unique_ptr<SongShow> song;
    std::unique_ptr<LiveShow> live;
    std::optional<protocol::ShowBegun> begun;  // Until the show can be made.
    std::vector<song::Chunk> early_chunks;
    std::vector<protocol::LiveNote> early_notes;
    std::optional<protocol::Spot> spot;
    std::optional<Time> end;
    std::uint64_t spot_number = 0, end_number = 0;
    bool is_over = false;

    [[nodiscard]] Show* show() const { return song ? static_cast<Show*>(song.get()) : live.get(); }
  };

  [[nodiscard]] bool has_songs() const;
  void open(Record& record);
  void time_live_shows(Time elapsed);

  Sampler& sampler_;
  PerformanceLink& link_;
  const EffectPlayer& effects_;
  DistanceCurve curve_;
  std::map<protocol::Ticket, Record> records_;
  std::map<PlayerId, Show::Loads> loads_;  // So that starting again does not refill them.
  Time last_update_{0};
};

}  // namespace earshot

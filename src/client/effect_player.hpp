#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "client/effect_record.hpp"
#include "client/merged_loops.hpp"
#include "client/playout_clock.hpp"
#include "core/index_list.hpp"
#include "core/token_bucket.hpp"
#include "protocol/sound_request.hpp"

namespace earshot {

/// Turns records of effects into voices. Places are in metres.
class EffectPlayer {
 public:
  /// A packet this much older than the newest must be refused: what it could repeat is forgotten.
  static constexpr Time oldest_packet = std::chrono::seconds{5};

  EffectPlayer(const PlaybackRules& rules, Mixer& mixer, SoundLibrary& library)
      : rules_{rules}, mixer_{mixer}, library_{library}, merged_loops_{mixer, library} {}

  // What the server says: effect_player.cpp.
  /// Whether the packet's messages can all be taken.
  [[nodiscard]] Result<void> check(const protocol::StatePacket& packet) const;
  /// Returns how long before the packet its oldest new sound began.
  Time take(const protocol::StatePacket& packet);
  [[nodiscard]] Result<void> precache(const protocol::PrecachePacket& packet);
  /// Forgets all that the server said. The caller ends the voices.
  void clear();

  // What the host says: effect_player_local.cpp.
  void place_entity(EntityId id, Vec3 at);
  void remove_entity(EntityId id);
  [[nodiscard]] std::optional<Vec3> host_place(EntityId id) const;
  [[nodiscard]] Result<void> predict(PredictionKey key, const AssetName& name,
                                     const SoundOptions& options,
                                     const protocol::SoundRequest& request);
  void cancel(PredictionKey key, bool unless_confirmed = false);
  [[nodiscard]] Result<void> play_event(EntityId entity, SoundIndex index, Time time,
                                        const SoundOptions& options,
                                        const protocol::SoundRequest& request);

  // The voices: effect_player_voices.cpp.
  /// `newest` is the latest server time that has arrived, if any has.
  void update(std::optional<Time> newest, const Ears& ears, const PlayoutClock& clock);
  /// The server time for which the next update places sounds.
  [[nodiscard]] Time steering_time() const {
    return to_time(mixer_.next_frame() + block_frames, mixer_.rate());
  }
  /// Whether nothing is playing or about to.
  [[nodiscard]] bool is_idle() const { return live_count_ == 0; }
  /// What has become of traced sounds since the last call.
  [[nodiscard]] std::vector<protocol::FateReport::Entry> take_fates() {
    return std::exchange(fates_, {});
  }
  /// The sounds that have turned out longer than the server assumed, since the last call.
  [[nodiscard]] std::vector<protocol::LengthReport> take_lengths() {
    return std::exchange(lengths_, {});
  }

 private:
  using Record = EffectRecord;
  using Phase = Record::Phase;
  using Ticket = protocol::Ticket;
  static constexpr std::size_t most_records = 262'144;

  struct Name {
    SoundLibrary::Asset* asset = nullptr;
    protocol::Traits usual;
    std::optional<Time> assumed_length;
  };
  struct Entity {
    std::optional<Vec3> at;  // Set by the host.
    IndexList<Record*> records;
  };
  struct Change {
    Ticket ticket;
    Record::State state;
  };

  [[nodiscard]] Record& record(Ticket ticket, Time now);
  [[nodiscard]] Record* find(Ticket ticket);
  const Name& learn_name(SoundIndex index, const std::optional<protocol::Name>& name);
  Time take(const protocol::SoundState& state, const protocol::StatePacket& packet);
  void describe(Record& record, SoundLibrary::Asset* named);
  void acquire(Record& record);
  void move(Record& record, const protocol::Motion& motion, const protocol::StatePacket& packet);
  void muffle(Record& record, std::uint64_t serial, protocol::Muffle muffle);
  void stop(Record& record, protocol::Stop stop);
  void set_entity(Record& record, std::optional<EntityId> id);
  void forget_later(Record& record, Time from);
  void forget(Time newest);
  [[nodiscard]] Time ageing_time() const { return newest_.value_or(output_time()); }

  [[nodiscard]] Result<Record*> add_local(const SoundOptions& options,
                                          const protocol::SoundRequest& request, Time start);
  void confirm(PredictionKey key, Ticket ticket, Time now);
  void end_unconfirmed_loops();
  [[nodiscard]] SoundLibrary::Asset* asset_of(SoundIndex index) const;

  [[nodiscard]] Time output_time() const { return to_time(mixer_.output_frame(), mixer_.rate()); }
  [[nodiscard]] std::optional<Vec3> host_place(const Record& record) const;
  [[nodiscard]] std::optional<Vec3> place_of(const Record& record, Time time) const;
  void start_waiting(Time now, bool clock_in_doubt);
  /// Returns false if it has to wait.
  [[nodiscard]] bool start(Record& record, Time now);
  [[nodiscard]] std::optional<Fate> reason_to_drop(const Record& record, Time now) const;
  [[nodiscard]] bool joins_late(const Record& record) const;
  [[nodiscard]] VoiceSpec voice_for(const Record& record, std::optional<Vec3> at, Time now);
  [[nodiscard]] VoiceId start_voice(Record& record, VoiceSpec spec);
  void report_length(Record& record);
  void rejoin_stragglers(Time now, Time tolerance);
  void release(const Record& record);
  void finish(Record& record, Fate fate);
  void note_fate(Record& record, Fate fate);
  [[nodiscard]] std::optional<Fate> fate_of(const Record& record, Mixer::Progress progress,
                                            bool has_ended) const;
  void apply(Record& record, const Record::State& state, Time now);
  void follow_tracks();
  void merge_loops(const Ears& ears);
  void watch_traced();
  void review_fates();
  void note_progress(Record& record);

  PlaybackRules rules_;
  Mixer& mixer_;
  SoundLibrary& library_;
  MergedLoops merged_loops_;
  std::optional<Time> newest_;
  Time step_delay_{0};

  std::unordered_map<SoundIndex, Name> names_;
  std::unordered_map<SoundIndex, SoundLibrary::Asset*> precached_;
  std::unordered_map<Ticket, Record> records_;
  std::unordered_map<EntityId, Entity> entities_;
  std::size_t live_count_ = 0;
  std::vector<Record*> waiting_, moving_, merged_, by_voice_;
  std::vector<Ticket> watched_;
  std::multimap<Time, Change> changes_;
  std::multimap<Time, Ticket> forgettable_;
  std::vector<protocol::FateReport::Entry> fates_;
  std::vector<protocol::LengthReport> lengths_;
  Time next_review_{0}, link_known_at_{0};
  // Most of a crowd of long loops is never mixed, so only a few open their files beforehand.
  TokenBucket reads_ahead_{8, 32};

  Ticket next_local_ticket_ = protocol::first_local_ticket;
  std::unordered_map<PredictionKey, Ticket> predictions_;
  std::deque<Ticket> unconfirmed_loops_;
  std::map<std::pair<EntityId, std::uint8_t>, Ticket> local_channels_;
  std::set<std::pair<Time, EntityId>> events_;
};

}  // namespace earshot

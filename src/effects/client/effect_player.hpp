#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "core/index_list.hpp"
#include "core/interval_timer.hpp"
#include "core/occlusion_batch.hpp"
#include "core/timed_queue.hpp"
#include "core/token_bucket.hpp"
#include "effects/client/effect_record.hpp"
#include "effects/client/finished_ids.hpp"
#include "effects/client/merged_loops.hpp"
#include "effects/client/server_mix.hpp"
#include "effects/sound_request.hpp"
#include "net/client/server_link.hpp"

namespace earshot {

/// Turns records of effects into voices. Positions are in metres.
class EffectPlayer {
 public:
  using Messages = std::span<const protocol::EffectMessage>;

  EffectPlayer(const ClientOptions& options, SpaceConverter space, Mixer& mixer,
               SoundLibrary& library, Problems& problems)
      : rules_{options.rules},
        mixer_{mixer},
        library_{library},
        merged_loops_{mixer, library, rules_.air_absorption},
        server_mix_{mixer, problems},
        occlusion_{options.occlusion, space},
        occlusion_timer_{protocol::to_duration(options.occlusion_interval)} {}

  // Server messages (effect_player.cpp). Checks that all of a packet's messages are valid.
  [[nodiscard]] Result<void> check(Messages messages) const;
  /// Returns how long before the packet its oldest new sound began.
  Time handle(const protocol::StateHeader& packet, Messages messages);
  [[nodiscard]] Result<void> precache(const protocol::PrecachePacket& packet);
  /// Forgets all that the server said. The caller ends the voices.
  void clear();

  // Calls from the host (effect_player_local.cpp).
  void place_entity(EntityId id, Vec3 at, bool jumped);
  void remove_entity(EntityId id);
  [[nodiscard]] std::optional<Vec3> host_position(EntityId id) const;
  [[nodiscard]] Result<void> predict(PredictionKey key, const AssetName& name,
                                     const SoundOptions& options,
                                     const protocol::SoundRequest& request, Vec3 listener);
  void cancel(PredictionKey key, bool unless_confirmed = false);
  [[nodiscard]] Result<void> play_event(EntityId entity, SoundIndex index, Time time,
                                        const SoundOptions& options,
                                        const protocol::SoundRequest& request);

  // The voices: effect_player_voices.cpp.
  void update(const ServerLink& link, const ListenerPose& listener);
  /// The server time for which the next update positions sounds.
  [[nodiscard]] Time steering_time() const {
    return (mixer_.next_frame() + block_frames).time(mixer_.rate());
  }
  /// Whether no effect is playing or about to play.
  [[nodiscard]] bool is_idle() const { return live_count_ == 0; }
  /// Tells the server what has become of traced sounds, and which are longer than it assumed.
  void send_reports(ServerLink& link);

 private:
  using Record = EffectRecord;
  using Phase = Record::Phase;
  using NetSoundId = protocol::NetSoundId;
  static constexpr std::size_t most_records = 262'144;
  // A sound that is due later than this takes no voice yet.
  static constexpr Time earliest_voice = std::chrono::seconds{1};
  // No packet that a client accepts can tell of a sound that ended longer ago than this.
  static constexpr Time memory = 2 * protocol::oldest_packet;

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
    NetSoundId net_id = 0;
    protocol::Sequence sequence = 0;
    Record::State state;
  };

  /// Finds or makes a record. Null if the sound is known to be over.
  [[nodiscard]] Record* record(NetSoundId net_id);
  /// The same, for a record that is forgotten unless its sound is described.
  [[nodiscard]] Record* provisional_record(NetSoundId net_id, Time now);
  [[nodiscard]] Record* find(NetSoundId net_id);
  const Name& learn_name(SoundIndex index, const std::optional<protocol::Name>& name);
  Time handle(const protocol::SoundState& state, const protocol::StateHeader& packet);
  void describe(Record& record, SoundLibrary::Asset* named);
  void acquire(Record& record);
  void move(Record& record, const protocol::Motion& motion, const protocol::StateHeader& packet);
  void muffle(Record& record, std::uint64_t serial, protocol::Muffle muffle);
  void stop(Record& record, protocol::Stop stop);
  void set_entity(Record& record, std::optional<EntityId> id);
  void forget_later(Record& record, Time from);
  void forget(Time newest);
  [[nodiscard]] Time ageing_time() const { return newest_.value_or(output_time()); }

  [[nodiscard]] Result<Record*> add_local(const SoundOptions& options,
                                          const protocol::SoundRequest& request, Time start);
  void confirm(PredictionKey key, NetSoundId net_id, Time now);
  void end_unconfirmed_loops();
  [[nodiscard]] SoundLibrary::Asset* asset_of(SoundIndex index) const;

  [[nodiscard]] Time output_time() const { return mixer_.output_time(); }
  [[nodiscard]] std::optional<Vec3> host_position(const Record& record) const;
  [[nodiscard]] std::optional<Vec3> place_of(const Record& record, Time time) const;
  void prepare_waiting(Time now, Vec3 listener);
  void start_waiting(Time now, bool clock_in_doubt);
  /// Returns false if the sound cannot start yet.
  [[nodiscard]] bool start(Record& record, Time now);
  [[nodiscard]] std::optional<Fate> reason_to_drop(const Record& record, Time now) const;
  [[nodiscard]] bool joins_late(const Record& record) const;
  [[nodiscard]] VoiceSpec voice_for(const Record& record, const protocol::Anchor& anchor,
                                    std::optional<Vec3> at, Time now);
  /// `spec` must be from `voice_for` with the same anchor.
  void start_voice(Record& record, const protocol::Anchor& anchor, VoiceSpec spec, Time now);
  void report_length(Record& record);
  void resync_lagging(Time now, Time tolerance);
  void release(const Record& record);
  void finish(Record& record, Fate fate);
  void note_fate(Record& record, Fate fate);
  [[nodiscard]] std::optional<Fate> fate_of(const Record& record, Mixer::Progress progress,
                                            bool has_ended) const;
  void follow_tracks();
  void merge_loops(const ListenerPose& listener);
  void watch_traced();
  void review_fates();
  void note_progress(Record& record);

  // Volume, pitch and occlusion: effect_player_steering.cpp.
  void apply_changes(Time now);
  void apply(Record& record, const Change& change, Time now);
  void steer(Record& record, Time now);
  void follow_turns(Time now);
  void test_occlusion(Time now, Vec3 listener);
  void add_query(Record& record, Vec3 listener);
  void ask_queries();

  PlaybackRules rules_;
  Mixer& mixer_;
  SoundLibrary& library_;
  MergedLoops merged_loops_;
  ServerMix server_mix_;
  OcclusionBatch occlusion_;
  IntervalTimer occlusion_timer_;
  std::optional<Time> newest_;
  Time step_delay_{0};

  std::unordered_map<SoundIndex, Name> names_;
  std::unordered_map<SoundIndex, SoundLibrary::Asset*> precached_;
  std::unordered_map<NetSoundId, Record> records_;
  std::unordered_map<EntityId, Entity> entities_;
  std::size_t live_count_ = 0;
  std::vector<Record*> waiting_, moving_, turning_, merged_, by_voice_, queried_;
  std::vector<NetSoundId> watched_, just_finished_;
  FinishedIds finished_;
  TimedQueue<Change> changes_;
  TimedQueue<Change> far_changes_;  // Those that are due, but still travelling to the listener.
  std::multimap<Time, NetSoundId> forgettable_;
  std::vector<protocol::FateReport::Entry> fates_;
  std::vector<protocol::LengthReport> lengths_;
  IntervalTimer review_timer_{std::chrono::milliseconds{500}};  // For checks of every voice.
  Time link_known_at_{0};
  // Most of a crowd of long loops is never mixed, so only a few open their files beforehand.
  TokenBucket reads_ahead_{8, 32};

  NetSoundId next_local_id_ = protocol::first_local_id;
  std::unordered_map<PredictionKey, NetSoundId> predictions_;
  std::deque<NetSoundId> unconfirmed_loops_;
  std::map<std::pair<EntityId, std::uint8_t>, NetSoundId> local_channels_;
  std::set<std::pair<Time, EntityId>> events_;
};

}  // namespace earshot

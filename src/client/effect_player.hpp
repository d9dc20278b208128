#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "client/sound_library.hpp"
#include "client/track.hpp"
#include "core/index_list.hpp"
#include "mixer/mixer.hpp"
#include "protocol/packets.hpp"

namespace earshot {

/// Turns the server's records of effects into voices. Places are in metres.
class EffectPlayer {
 public:
  /// A packet this much older than the newest must be refused: what it could repeat is forgotten.
  static constexpr Time oldest_packet = std::chrono::seconds{5};

  EffectPlayer(const PlaybackRules& rules, Mixer& mixer, SoundLibrary& library)
      : rules_{rules}, mixer_{mixer}, library_{library} {}

  /// Whether the packet's messages can all be taken.
  [[nodiscard]] Result<void> check(const protocol::StatePacket& packet) const;
  /// Returns how long before the packet its oldest new sound began.
  Time take(const protocol::StatePacket& packet);
  [[nodiscard]] Result<void> precache(const protocol::PrecachePacket& packet);

  /// Forgets all that the server said. The caller ends the voices.
  void clear();

  void place_entity(EntityId id, Vec3 at);
  void remove_entity(EntityId id);

  /// `newest` is the latest server time that has arrived.
  void update(Time newest);
  /// Whether nothing is playing or about to.
  [[nodiscard]] bool is_idle() const { return live_count_ == 0; }

 private:
  struct Name {
    SoundLibrary::Asset* asset = nullptr;
    protocol::Traits usual;
  };

  /// Messages may come in any order, so a record can exist before its sound is described, and
  /// stays for a while after it is over so that a repeat does not play it again.
  struct Record {
    enum class Phase : std::uint8_t { undescribed, waiting, playing, over };
    Phase phase = Phase::undescribed;
    protocol::Ticket ticket = 0;
    protocol::Sequence state_sequence = 0, motion_sequence = 0;
    SoundLibrary::Asset* asset = nullptr;
    protocol::Traits traits;
    protocol::Anchor anchor;
    std::optional<protocol::Stop> stop;
    std::optional<EntityId> entity;
    std::size_t place_on_entity = 0;
    Track track;
    bool moving = false;
    bool placed_by_host = false;
    VoiceId voice;
    float level = 1;  // What was left of its fade-out when it was joined.
    Time forget_at{0};
  };
  using Phase = Record::Phase;

  struct Entity {
    std::optional<Vec3> at;  // Set by the host.
    IndexList<Record*> records;
  };
  struct Change {
    protocol::Ticket ticket;
    protocol::Traits traits;
  };

  [[nodiscard]] Record& record(protocol::Ticket ticket, Time now);
  [[nodiscard]] Record* find(protocol::Ticket ticket);
  Time take(const protocol::SoundState& state, const protocol::StatePacket& packet);
  void move(Record& record, const protocol::Motion& motion, const protocol::StatePacket& packet);
  void stop(Record& record, protocol::Stop stop);
  void set_entity(Record& record, std::optional<EntityId> id);

  [[nodiscard]] std::optional<Vec3> host_place(const Record& record) const;
  /// Returns false if it has to wait.
  [[nodiscard]] bool start(Record& record, Time now, Time newest);
  void release(const Record& record);
  void finish(Record& record, Time newest);
  void forget_later(Record& record, Time from);
  void apply_changes(Time now);
  void follow_tracks(Time now);

  PlaybackRules rules_;
  Mixer& mixer_;
  SoundLibrary& library_;

  std::unordered_map<SoundIndex, Name> names_;
  std::unordered_map<SoundIndex, SoundLibrary::Asset*> precached_;
  std::unordered_map<protocol::Ticket, Record> records_;
  std::unordered_map<EntityId, Entity> entities_;
  std::size_t live_count_ = 0;
  std::vector<Record*> waiting_, moving_;
  std::vector<Record*> by_voice_;
  std::multimap<Time, Change> changes_;
  std::multimap<Time, protocol::Ticket> forgettable_;
};

}  // namespace earshot

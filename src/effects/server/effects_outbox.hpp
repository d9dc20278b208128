#pragma once

#include <vector>

#include "effects/server/effect_store.hpp"
#include "effects/server/sound_table.hpp"
#include "net/server/state_resends.hpp"

namespace earshot {

/// How one player hears one effect.
struct HeardEffect {
  protocol::NetSoundId net_id = 0;  ///< 0 while it is blocked: the client then knows nothing of it.
  std::uint32_t slot = 0;

  std::uint16_t state_revision = 0, stop_revision = 0;
  std::uint8_t motion_revision = 0, parameter_revision = 0;
  protocol::Muffle muffle{};
  bool own = false;
  bool again = false;     ///< The player has had it before, so it must not start over.
  bool left_out = false;  ///< There was no room for it, and it is too short to send later.
  bool untested = false;  ///< It has just come into range, and awaits the occlusion test.
};

/// What one client has yet to acknowledge of its effects. A sound's state and motion are read from
/// the world as they are sent, so a repeat is never out of date.
class EffectsOutbox {
 public:
  EffectsOutbox(PlayerId player, bool traced) : player_{player}, traced_{traced} {}

  /// A player with several entities must be told which one each of their own sounds is on.
  void set_own_entity_count(std::size_t count) { names_own_entities_ = count > 1; }

  [[nodiscard]] std::size_t size() const { return items_.size(); }

  void prefetch() const {
    earshot::prefetch(items_.data(), std::min(2 * items_.size(), items_.capacity()) * sizeof(Item));
    earshot::prefetch(names_.data(), names_.size());
    earshot::prefetch(named_.data(), 1);
  }

  void add_state(const HeardEffect& heard, const EffectStore& store) {
    add(Kind::state, heard, store);
  }
  /// The first state of its id.
  void add_start(const HeardEffect& heard, const EffectStore& store) {
    add_state(heard, store);
    items_.back().is_start = true;
  }
  void add_motion(const HeardEffect& heard, const EffectStore& store) {
    add(Kind::motion, heard, store);
  }
  void add_parameters(const HeardEffect& heard, const EffectStore& store) {
    add(Kind::parameters, heard, store);
  }
  void add_muffle(const HeardEffect& heard, const EffectStore& store) {
    add(Kind::muffle, heard, store);
    items_.back().number = ++muffles_;
  }
  void add_stop(protocol::NetSoundId net_id, protocol::Stop stop);
  /// The same, and nothing else about the sound is sent again.
  void add_exit(protocol::NetSoundId net_id, protocol::Stop stop);
  /// The world is being replaced: only stops and names still hold.
  void forget_sounds() {
    std::erase_if(items_, [](const Item& item) { return item.kind <= Kind::muffle; });
  }
  void add_cancellation(protocol::PredictionCancelled cancellation);
  /// Does nothing if the client has the name or it is on its way.
  void add_name(SoundIndex index);

  /// A sound that the client will not be sent again, and has not acknowledged.
  struct LeftOut {
    protocol::NetSoundId net_id;
    bool was_sent;  ///< The client may have it all the same.
    Fate fate;
  };
  /// Adds to the connection's packets whatever is new or due to be repeated. If the connection's
  /// rate has no room for all of it, the least audible is put off or left out.
  [[nodiscard]] std::vector<LeftOut> send(EffectStore& store, const SoundTable& table,
                                          Connection& connection, const Places& listener, Time now);

 private:
  enum class Kind : std::uint8_t { state, motion, parameters, muffle, stop, cancellation, name };
  enum class NameState : std::uint8_t { unsent, on_its_way, known };
  struct Item {
    Kind kind{};
    ResendState::Due due{};  // On this tick, like `least_fullness`.
    bool is_start = false;   // Of a state.
    bool is_paced = false;   // Of a start that has counted against the backlog window.
    bool has_ended = false;  // Of a cancellation.
    std::int16_t priority = 0;
    SoundIndex index{};
    float least_fullness = 0;
    SoundId sound{};
    HeardEffect heard{};
    protocol::Stop stop{};
    std::uint64_t number = 0;  // A muffle's serial, or a prediction's key.
    StateResends resends{};
  };

  void add(Kind kind, const HeardEffect& heard, const EffectStore& store);
  [[nodiscard]] NameState& name_state(SoundIndex index);
  void drop_settled(EffectStore& store, const Connection& connection, Time now,
                    std::vector<LeftOut>& left_out);
  /// Holds back all but the loudest few of the sounds that began well before they are sent.
  void pace_backlog(EffectStore& store, const Places& listener, Time now);
  /// Sets each `least_fullness`, and returns the highest for which this tick has room.
  [[nodiscard]] float ration(EffectStore& store, const Connection& connection,
                             const Places& listener, Time now);
  /// The fate of a one-shot that is no longer worth sending.
  [[nodiscard]] static std::optional<Fate> reason_to_give_up(const Item& item,
                                                             const EffectStore& store,
                                                             bool has_room, Time now);
  [[nodiscard]] bool is_outdated(const Item& item, EffectStore& store) const;
  [[nodiscard]] std::optional<protocol::Sequence> write(const Item& item, const EffectStore& store,
                                                        const SoundTable& table,
                                                        Connection& connection, Time now);
  [[nodiscard]] protocol::SoundState describe(const Item& item, const Effect& effect,
                                              const SoundTable& table, Time now) const;
  [[nodiscard]] std::optional<protocol::Sequence> write_state(protocol::SoundState&& state,
                                                              const SoundTable& table,
                                                              Connection& connection);

  PlayerId player_;
  bool names_own_entities_ = false;
  bool traced_;
  std::uint64_t muffles_ = 0, rationed_ticks_ = 0;
  std::ptrdiff_t backlog_window_ = 256;  // How many late starts may be unacknowledged at once.
  std::vector<Item> items_;
  std::vector<protocol::NetSoundId> exits_;  // Since the last `send`.
  std::vector<NameState> names_;
  // The names in the packet being filled, which later sounds in it need not repeat.
  protocol::Sequence named_in_ = 0;
  std::vector<SoundIndex> named_;
};

}  // namespace earshot

#pragma once

#include <vector>

#include "server/attempts.hpp"
#include "server/sound_table.hpp"
#include "server/world_effects.hpp"

namespace earshot {

/// How one player hears one effect.
struct Heard {
  protocol::Ticket ticket = 0;  ///< 0 while it is blocked: the client then knows nothing of it.
  std::uint32_t slot = 0;

  std::uint16_t state_revision = 0, motion_revision = 0, stop_revision = 0;
  protocol::Muffle muffle{};
  bool own = false;
  bool again = false;     ///< The player has had it before, so it must not start over.
  bool left_out = false;  ///< There was no room for it, and it is too short to send later.
};

/// What one client has yet to acknowledge of its effects. A sound's state and motion are read from
/// the world as they are sent, so a repeat is never out of date.
class EffectsNews {
 public:
  EffectsNews(PlayerId player, bool traced) : player_{player}, traced_{traced} {}

  [[nodiscard]] std::size_t size() const { return news_.size(); }

  void prefetch() const {
    earshot::prefetch(news_.data(), std::min(2 * news_.size(), news_.capacity()) * sizeof(News));
    earshot::prefetch(names_.data(), names_.size());
    earshot::prefetch(named_.data(), 1);
  }

  void add_state(const Heard& heard, const WorldEffects& world) { add(Kind::state, heard, world); }
  /// The first state of its ticket.
  void add_start(const Heard& heard, const WorldEffects& world) {
    add_state(heard, world);
    news_.back().is_start = true;
  }
  void add_motion(const Heard& heard, const WorldEffects& world) {
    add(Kind::motion, heard, world);
  }
  void add_muffle(const Heard& heard, const WorldEffects& world) {
    add(Kind::muffle, heard, world);
    news_.back().number = ++muffles_;
  }
  void add_stop(protocol::Ticket ticket, protocol::Stop stop);
  /// The same, and nothing else about the sound is sent again.
  void add_exit(protocol::Ticket ticket, protocol::Stop stop);
  /// The world is being replaced: only stops and names still hold.
  void forget_sounds() {
    std::erase_if(news_, [](const News& news) { return news.kind <= Kind::muffle; });
  }
  void add_cancellation(protocol::PredictionCancelled cancellation);
  /// Does nothing if the client has the name or it is on its way.
  void add_name(SoundIndex index);

  /// A short sound that was given up, for lack of room.
  struct LeftOut {
    protocol::Ticket ticket;
    bool was_sent;  ///< The client may have it all the same.
  };
  /// Adds to the connection's packets whatever is new or due to be repeated. If the connection's
  /// rate has no room for all of it, the least audible is put off or left out.
  [[nodiscard]] std::vector<LeftOut> send(WorldEffects& world, const SoundTable& table,
                                          Connection& connection, Vec3 listener, Time now);

 private:
  enum class Kind : std::uint8_t { state, motion, muffle, stop, cancellation, name };
  enum class NameState : std::uint8_t { unsent, on_its_way, known };
  struct News {
    Kind kind;
    Attempts::Due due{};     // On this tick, like `least_fullness`.
    bool is_start = false;   // Of a state.
    bool has_ended = false;  // Of a cancellation.
    std::int16_t priority = 0;
    SoundIndex index{};
    float least_fullness = 0;
    SoundId sound{};
    Heard heard{};
    protocol::Stop stop{};
    std::uint64_t number = 0;  // A muffle's serial, or a prediction's key.
    Attempts attempts{};
  };

  void add(Kind kind, const Heard& heard, const WorldEffects& world);
  [[nodiscard]] NameState& name_state(SoundIndex index);
  void drop_settled(WorldEffects& world, const Connection& connection, Time now);
  /// Sets each `least_fullness`, and returns the highest for which this tick has room.
  [[nodiscard]] float ration(WorldEffects& world, const Connection& connection, Vec3 listener);
  [[nodiscard]] static bool is_given_up(const News& news, const WorldEffects& world, bool has_room,
                                        Time now);
  [[nodiscard]] bool is_outdated(const News& news, WorldEffects& world) const;
  [[nodiscard]] std::optional<protocol::Sequence> write(const News& news, const WorldEffects& world,
                                                        const SoundTable& table,
                                                        Connection& connection, Time now);
  [[nodiscard]] protocol::SoundState describe(const Heard& heard, const Effect& effect,
                                              const SoundTable& table, Time now) const;
  [[nodiscard]] std::optional<protocol::Sequence> write_state(protocol::SoundState state,
                                                              const SoundTable& table,
                                                              Connection& connection);

  PlayerId player_;
  bool traced_;
  std::uint64_t muffles_ = 0, rationed_ticks_ = 0;
  std::vector<News> news_;
  std::vector<protocol::Ticket> exits_;  // Since the last `send`.
  std::vector<NameState> names_;
  // The names in the packet being filled, which later sounds in it need not repeat.
  protocol::Sequence named_in_ = 0;
  std::vector<SoundIndex> named_;
};

}  // namespace earshot

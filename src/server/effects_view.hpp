#pragma once

#include <vector>

#include "server/attempts.hpp"
#include "server/sound_table.hpp"
#include "server/world_effects.hpp"

namespace earshot {

/// The effects in one player's earshot, and what the player's client has yet to learn of them.
class EffectsView {
 public:
  /// Notes what has come into earshot, changed or left.
  void refresh(WorldEffects& world, PlayerId player, Vec3 at, Time now);
  /// Adds to the connection's packets whatever is new or due to be repeated.
  void send(WorldEffects& world, const SoundTable& table, Connection& connection, Time now);

 private:
  struct Heard {
    protocol::Ticket ticket;
    std::uint32_t slot;
    std::uint16_t state_revision, motion_revision, stop_revision;
  };
  struct News {
    enum class Kind : std::uint8_t { state, motion, stop };
    Kind kind;
    std::uint16_t revision = 0;
    std::int16_t priority = 0;
    SoundIndex index{};
    protocol::Ticket ticket = 0;
    SoundId sound{};
    protocol::Stop stop{};
    Attempts attempts{};
  };

  /// Returns whether the player still hears it.
  [[nodiscard]] bool follow(Heard& heard, WorldEffects& world, Vec3 at, Time now);
  void enter(std::uint32_t slot, WorldEffects& world);
  void tell(News::Kind kind, const Heard& heard, const WorldEffects& world);
  /// Returns whether the news is still waiting to arrive.
  [[nodiscard]] bool pass_on(News& news, WorldEffects& world, const SoundTable& table,
                             Connection& connection, Time now);
  [[nodiscard]] bool is_outdated(const News& news, WorldEffects& world) const;
  [[nodiscard]] std::optional<protocol::Sequence> send_state(const News& news, const Effect& effect,
                                                             const SoundTable& table,
                                                             Connection& connection, Time now);

  std::vector<Heard> heard_;
  std::vector<News> news_;
  std::vector<protocol::Ticket> just_left_;  // In order.
  protocol::Ticket last_ticket_ = 0;
  std::vector<bool> has_name_;
  // The names in the packet being filled, which later sounds in it need not repeat.
  protocol::Sequence named_in_ = 0;
  std::vector<SoundIndex> named_;
};

}  // namespace earshot

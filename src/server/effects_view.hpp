#pragma once

#include <map>
#include <memory>
#include <vector>

#include "server/effects_news.hpp"
#include "server/realm.hpp"
#include "server/tracer.hpp"

namespace earshot {

/// The effects in one player's earshot. Each change to them becomes news for the player's client.
class EffectsView {
 public:
  EffectsView(PlayerId player, Realm& realm);

  [[nodiscard]] Vec3 place() const { return at_; }
  [[nodiscard]] std::optional<EntityId> entity() const { return entity_; }
  void set_place(Vec3 at) { at_ = at; }
  void set_entity(std::optional<EntityId> entity) {
    entity_changed_ = entity_changed_ || entity != entity_;
    entity_ = entity;
  }

  void prefetch() const {
    earshot::prefetch(heard_.data(), heard_.size() * sizeof(Heard));
    news_.prefetch();
  }
  /// Notes what has come into earshot, changed or left.
  void refresh(Time now);
  /// Ends all that the player hears, before the world is replaced.
  void clear(Time now);
  void take(const protocol::FateReport& report) {
    if (tracer_) tracer_->take(report);
  }

  [[nodiscard]] EffectsNews& news() { return news_; }
  [[nodiscard]] const EffectsNews& news() const { return news_; }
  [[nodiscard]] std::size_t count() const { return heard_.size(); }

 private:
  [[nodiscard]] bool is_own(const Effect& effect) const {
    return entity_ && effect.entity == entity_ && effect.traits.repeat != protocol::Repeat::merged;
  }
  /// Returns whether it is still in earshot.
  [[nodiscard]] bool follow(Heard& heard, const EffectStatus& status, Time now);
  void consider(std::uint32_t slot, std::uint64_t mark, bool in_range);
  /// Asks the host what lies between the sound and the player.
  [[nodiscard]] std::optional<protocol::Muffle> listen(const Heard& heard) const;
  void listen_again(Heard& heard, Time now);
  void introduce(Heard& heard);
  void withdraw(Heard& heard, protocol::Stop stop);
  void trace_the_rest(std::uint64_t mark);

  PlayerId player_;
  Realm* realm_;
  Vec3 at_;
  std::optional<EntityId> entity_;
  bool entity_changed_ = false, is_new_ = true;
  Time next_listen_ = Time::min();
  std::vector<Heard> heard_;
  std::map<std::uint32_t, Time> left_;  // Slots that left lately, and when.
  protocol::Ticket last_ticket_ = 0;
  EffectsNews news_;
  std::unique_ptr<Tracer> tracer_;
};

}  // namespace earshot

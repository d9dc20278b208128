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
    if (std::exchange(entity_, entity) != entity) player_changed_ = true;
    if (instance_ != InstanceId{}) move_entity_to_instance();
  }
  [[nodiscard]] InstanceId instance() const { return instance_; }
  void set_instance(InstanceId instance) {
    if (std::exchange(instance_, instance) != instance) player_changed_ = true;
    move_entity_to_instance();
  }
  /// The player's own entity is in the player's instance.
  void move_entity_to_instance() {
    if (entity_) realm_->world.set_instance(*entity_, instance_);
  }

  void prefetch() const {
    earshot::prefetch(heard_.data(), heard_.size() * sizeof(Heard));
    news_.prefetch();
  }
  /// Notes what has come into earshot, changed or left.
  void refresh(Time now);
  /// Adds the news to the connection's packets.
  void send(Connection& connection, Time now);
  /// Ends all that the player hears, before the world is replaced.
  void clear(Time now);
  void take(const protocol::FateReport& report) {
    if (tracer_) tracer_->take(report);
  }
  void take(const protocol::LengthReport& report);

  [[nodiscard]] EffectsNews& news() { return news_; }
  [[nodiscard]] const EffectsNews& news() const { return news_; }
  [[nodiscard]] std::size_t count() const { return heard_.size(); }
  [[nodiscard]] std::uint64_t left_out() const { return left_out_; }

 private:
  [[nodiscard]] bool is_own(const Effect& effect) const {
    return entity_ && effect.entity == entity_ && effect.traits.repeat != protocol::Repeat::merged;
  }
  /// Returns whether it is still in earshot.
  [[nodiscard]] bool follow(Heard& heard, const EffectStatus& status, Time now);
  void consider(std::uint32_t slot, std::uint64_t mark, bool in_range);
  void admit(std::uint32_t slot, std::uint64_t mark);
  void displace_faintest(std::uint64_t mark, Time now);
  [[nodiscard]] Fate why_not_sent(std::uint32_t slot) const;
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
  InstanceId instance_{};
  bool player_changed_ = false, is_new_ = true;
  Time next_listen_ = Time::min();
  std::vector<Heard> heard_;
  std::map<std::uint32_t, Time> left_;  // Slots that left lately, and when.
  protocol::Ticket last_ticket_ = 0;
  EffectsNews news_;
  std::unique_ptr<Tracer> tracer_;
  std::vector<std::uint32_t> overflow_;  // During a refresh: in earshot, but over the limit.
  std::vector<SoundId> claimed_;         // Those whose length this client has claimed.
  std::uint64_t left_out_ = 0;
};

}  // namespace earshot

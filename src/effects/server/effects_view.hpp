#pragma once

#include <map>
#include <memory>
#include <vector>

#include "effects/server/effects_context.hpp"
#include "effects/server/effects_outbox.hpp"
#include "effects/server/player_snapshots.hpp"
#include "effects/server/tracer.hpp"

namespace earshot {

/// The effects in one player's earshot. Each change to them goes into the player's outbox.
class EffectsView {
 public:
  EffectsView(ConnectedPlayer& player, EffectsContext& context);

  void set_environment(const Environment& environment) {
    environment_.set(protocol::EnvironmentSet::from(environment));
  }
  [[nodiscard]] PlayerSnapshots& snapshots() {
    if (!snapshots_) snapshots_ = std::make_unique<PlayerSnapshots>();
    return *snapshots_;
  }
  void note_precache_change(SoundIndex index) { precache_changes_.insert(index); }

  void prefetch() const {
    earshot::prefetch(heard_.data(), heard_.size() * sizeof(HeardEffect));
    outbox_.prefetch();
  }
  /// Finds what has come into earshot, changed or left, and adds that to the player's packets.
  void update(Time now);
  /// Ends all that the player hears, before the world is replaced.
  void clear(Time now);
  void handle(const protocol::FateReport& report) {
    if (tracer_) tracer_->handle(report);
  }
  void handle(const protocol::LengthReport& report);

  [[nodiscard]] EffectsOutbox& outbox() { return outbox_; }
  [[nodiscard]] std::size_t count() const { return heard_.size(); }
  [[nodiscard]] std::uint64_t left_out() const { return left_out_; }

 private:
  [[nodiscard]] bool is_own(const Effect& effect) const {
    return player_->entities.contains(effect.entity) &&
           effect.traits.repeat != protocol::Repeat::merged;
  }
  void refresh(Time now);
  void send_facts(Time now);
  void send_precache_changes();
  void send_outbox(Time now);
  /// Returns whether the effect is still in earshot.
  [[nodiscard]] bool follow(HeardEffect& heard, const EffectStatus& status, Time now);
  void consider(std::uint32_t slot, std::uint64_t mark, bool in_range);
  void admit(std::uint32_t slot, std::uint64_t mark);
  void displace_faintest(std::uint64_t mark, Time now);
  [[nodiscard]] Fate why_not_sent(std::uint32_t slot) const;
  [[nodiscard]] bool can_be_occluded(const HeardEffect& heard) const;
  /// Asks the host what lies between the player and each sound that is new, or all of them.
  void test_occlusion(bool all, Time now);
  /// `muffle` is empty if the sound is blocked.
  void occlude(HeardEffect& heard, std::optional<protocol::Muffle> muffle, Time now);
  void introduce(HeardEffect& heard);
  void withdraw(HeardEffect& heard, protocol::Stop stop);
  void trace_the_rest(std::uint64_t mark);

  ConnectedPlayer* player_;
  EffectsContext* context_;
  // The player's state at the last refresh.
  std::uint32_t entities_revision_ = 0, digest_ = 0;
  protocol::Decimal time_scale_{1};
  InstanceId instance_{};
  bool player_changed_ = false, is_new_ = true;
  bool has_untested_ = false;
  ReviewTimer occlusion_timer_;
  std::vector<HeardEffect> heard_;
  std::map<std::uint32_t, Time> left_;  // Slots that recently left earshot, and when.
  protocol::NetSoundId last_net_id_ = 0;
  EffectsOutbox outbox_;
  std::set<SoundIndex> precache_changes_;
  LatestMessage<protocol::EnvironmentSet> environment_{protocol::EnvironmentSet::from({})};
  LatestMessage<protocol::PlayerFacts> facts_;
  std::unique_ptr<PlayerSnapshots> snapshots_;  // Null until the host sets one.
  std::unique_ptr<Tracer> tracer_;
  std::vector<std::uint32_t> overflow_;  // During a refresh: in earshot, but over the limit.
  std::vector<SoundId> claimed_;         // The sounds whose length this client has reported.
  std::uint64_t left_out_ = 0;
};

}  // namespace earshot

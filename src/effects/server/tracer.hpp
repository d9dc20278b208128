#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "effects/packets.hpp"
#include "effects/server/effects_context.hpp"

namespace earshot {

/// Reports the fates of one player's sounds, and maps the ids in the client's reports to sounds.
class Tracer {
 public:
  Tracer(PlayerId player, EffectsContext& context) : player_{player}, context_{&context} {}

  void note(std::uint32_t slot, Fate fate) {
    const Effect& effect = context_->store.effect(slot);
    context_->verdicts.push_back({context_->store.id_at(slot),
                                  context_->table[effect.index].name.text(),
                                  context_->world.clock.to_host(effect.began), player_, fate});
  }
  void note_sent(std::uint32_t slot, protocol::NetSoundId net_id) {
    note(slot, Fate::sent);
    sent_.emplace(net_id, context_->verdicts.back());
  }
  /// Does nothing if the client has already reported the fate, as after a lost acknowledgement.
  void note_left_out(protocol::NetSoundId net_id, Fate fate) {
    if (const auto sent = sent_.find(net_id);
        sent != sent_.end() && sent->second.fate == Fate::sent)
      handle({{{net_id, fate}}});
  }
  void note_gone(protocol::NetSoundId net_id, Time now) {
    constexpr Time longest_answer = std::chrono::seconds{30};
    for (; !gone_.empty() && gone_.front().first < now - longest_answer; gone_.pop_front())
      sent_.erase(gone_.front().second);
    gone_.emplace_back(now, net_id);
  }

  void handle(const protocol::FateReport& report) {
    for (const auto& [net_id, fate] : report.entries) {
      const auto sent = sent_.find(net_id);
      if (sent != sent_.end() && std::exchange(sent->second.fate, fate) != fate)
        context_->verdicts.push_back(sent->second);
    }
  }

 private:
  PlayerId player_;
  EffectsContext* context_;
  std::unordered_map<protocol::NetSoundId, Verdict> sent_;
  std::deque<std::pair<Time, protocol::NetSoundId>> gone_;
};

}  // namespace earshot

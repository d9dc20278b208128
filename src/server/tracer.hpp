#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "earshot/server.hpp"
#include "protocol/packets.hpp"
#include "server/sound_table.hpp"
#include "server/world_effects.hpp"

namespace earshot {

/// Gives one player's verdicts, and remembers which sound each ticket was for the client's answers.
class Tracer {
 public:
  Tracer(PlayerId player, const WorldEffects& world, const SoundTable& table,
         std::vector<Verdict>& verdicts)
      : player_{player}, world_{&world}, table_{&table}, verdicts_{&verdicts} {}

  void note(std::uint32_t slot, Fate fate) {
    const Effect& effect = world_->effect(slot);
    verdicts_->push_back(
        {world_->id_at(slot), (*table_)[effect.index].name.text(), effect.began, player_, fate});
  }
  void note_sent(std::uint32_t slot, protocol::Ticket ticket) {
    note(slot, Fate::sent);
    sent_.emplace(ticket, verdicts_->back());
  }
  void note_gone(protocol::Ticket ticket, Time now) {
    constexpr Time longest_answer = std::chrono::seconds{30};
    for (; !gone_.empty() && gone_.front().first < now - longest_answer; gone_.pop_front())
      sent_.erase(gone_.front().second);
    gone_.emplace_back(now, ticket);
  }

  void take(const protocol::FateReport& report) {
    for (const auto& [ticket, fate] : report.entries) {
      const auto sent = sent_.find(ticket);
      if (sent != sent_.end() && std::exchange(sent->second.fate, fate) != fate)
        verdicts_->push_back(sent->second);
    }
  }

 private:
  PlayerId player_;
  const WorldEffects* world_;
  const SoundTable* table_;
  std::vector<Verdict>* verdicts_;
  std::unordered_map<protocol::Ticket, Verdict> sent_;
  std::deque<std::pair<Time, protocol::Ticket>> gone_;
};

}  // namespace earshot

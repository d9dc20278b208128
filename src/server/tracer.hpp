#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "server/realm.hpp"

namespace earshot {

/// Gives one player's verdicts, and remembers which sound each ticket was for the client's answers.
class Tracer {
 public:
  Tracer(PlayerId player, Realm& realm) : player_{player}, realm_{&realm} {}

  void note(std::uint32_t slot, Fate fate) {
    const Effect& effect = realm_->world.effect(slot);
    realm_->verdicts.push_back({realm_->world.id_at(slot), realm_->table[effect.index].name.text(),
                                realm_->clock.to_host(effect.began), player_, fate});
  }
  void note_sent(std::uint32_t slot, protocol::Ticket ticket) {
    note(slot, Fate::sent);
    sent_.emplace(ticket, realm_->verdicts.back());
  }
  /// Unless the client has answered already, from a packet whose receipt was lost.
  void note_left_out(protocol::Ticket ticket) {
    if (const auto sent = sent_.find(ticket);
        sent != sent_.end() && sent->second.fate == Fate::sent)
      take({{{ticket, Fate::over_the_rate}}});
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
        realm_->verdicts.push_back(sent->second);
    }
  }

 private:
  PlayerId player_;
  Realm* realm_;
  std::unordered_map<protocol::Ticket, Verdict> sent_;
  std::deque<std::pair<Time, protocol::Ticket>> gone_;
};

}  // namespace earshot

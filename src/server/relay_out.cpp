#include "server/relay_out.hpp"

#include <random>

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr Time moving_interval = 200ms, playing_interval = 1s, idle_interval = 5s;
/// Notes that still sound are repeated, for servers that have just begun to listen.
constexpr Time notes_interval = 2s;

}  // namespace

RelayOut::RelayOut(std::function<void(PlayerId, Packet)> send) : send_{std::move(send)} {
  if (!send_) return;
  std::random_device random;
  server_ = std::uniform_int_distribution<std::uint64_t>{}(random);
}

void RelayOut::send(PlayerId performer, std::uint64_t act, decltype(protocol::Relayed::news) news,
                    Time now) {
  if (!send_) return;
  send_(performer, protocol::write_packet(wire_, protocol::Relayed{server_, ++sent_, now, performer,
                                                                   act, std::move(news)}));
}

void RelayOut::report(const Musician& musician, const Act* act, Time now) {
  if (!send_) return;
  const auto [place, is_new] = told_.try_emplace(musician.player);
  Told& told = place->second;
  const std::uint64_t number = act != nullptr ? act->number : 0;
  Time interval = act != nullptr ? playing_interval : idle_interval;
  if (act != nullptr && (act->at != told.at || act->instance != told.instance))
    interval = moving_interval;
  if (!is_new && told.musician == musician && told.act == number && now < told.status + interval)
    return;

  protocol::Status status{{musician}};
  if (act != nullptr) {
    status.billing = act->billing;
    status.at = protocol::Point::nearest(told.at = act->at);
    status.instance = told.instance = act->instance;
    for (const auto& [serial, note] : act->notes.held())
      status.held.push_back(static_cast<std::uint16_t>(serial));
  }
  send(musician.player, number, std::move(status), now);
  told.musician = musician;
  told.status = now;
  if (std::exchange(told.act, number) != number) told.notes = now;

  if (act == nullptr || now < told.notes + notes_interval) return;
  told.notes = now;
  for (const auto& [index, kept] : act->chunks) pass_on(*act, kept.chunk, now);
  for (auto [serial, note] : act->notes.held()) {
    note.recalled = true;
    pass_on(*act, note, now);
  }
}

void RelayOut::report_gone(PlayerId player, Time now) {
  if (told_.erase(player) > 0) send(player, 0, protocol::Status{{{player}, true}}, now);
}

}  // namespace earshot

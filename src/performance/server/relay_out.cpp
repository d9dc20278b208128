#include "performance/server/relay_out.hpp"

#include <random>

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr Time moving_interval = 200ms, playing_interval = 1s, idle_interval = 5s;
/// Live controls and notes that still sound are repeated, for servers that have missed them.
constexpr Time notes_interval = 2s;

}  // namespace

RelayOut::RelayOut(std::function<void(PlayerId, Packet)> send) : send_{std::move(send)} {
  if (!send_) return;
  std::random_device random;
  server_ = std::uniform_int_distribution<std::uint64_t>{}(random);
}

void RelayOut::send(PlayerId performer, std::uint64_t performance,
                    protocol::Relayed::Content content, Time now) {
  if (!send_) return;
  send_(performer,
        protocol::write_packet(wire_, protocol::Relayed{server_, ++sent_, now, performer,
                                                        performance, std::move(content)}));
}

void RelayOut::report(const Musician& musician, const ServerPerformance* performance, Time now) {
  if (!send_) return;
  const auto [place, is_new] = told_.try_emplace(musician.player);
  Told& told = place->second;
  const std::uint64_t number = performance != nullptr ? performance->number : 0;
  Time interval = performance != nullptr ? playing_interval : idle_interval;
  if (performance != nullptr &&
      (performance->at != told.at || performance->instance != told.instance))
    interval = moving_interval;
  if (!is_new && told.musician == musician && told.performance == number &&
      now < told.status + interval)
    return;

  protocol::Status status{{musician}};
  if (performance != nullptr) {
    status.info = performance->info;
    status.at = protocol::Point::nearest(told.at = performance->at);
    status.instance = told.instance = performance->instance;
    for (const auto& [serial, note] : performance->notes.held())
      status.held.push_back(static_cast<std::uint16_t>(serial));
  }
  send(musician.player, number, std::move(status), now);
  told.musician = musician;
  told.status = now;
  if (std::exchange(told.performance, number) != number) told.notes = now;

  if (performance == nullptr || now < told.notes + notes_interval) return;
  told.notes = now;
  for (const auto& [start, kept] : performance->chunks) pass_on(*performance, kept.chunk, now);
  recall_controls(*performance, now);
  for (auto [serial, note] : performance->notes.held()) {
    note.recalled = true;
    pass_on(*performance, note, now);
  }
}

void RelayOut::recall_controls(const ServerPerformance& performance, Time now) {
  for (const protocol::LiveControls& controls : performance.controls.recall())
    pass_on(performance, controls, now);
}

void RelayOut::report_gone(PlayerId player, Time now) {
  if (told_.erase(player) > 0) send(player, 0, protocol::Status{{{player}, true}}, now);
}

}  // namespace earshot

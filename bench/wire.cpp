#include <fmt/format.h>

#include <random>

#include "earshot/server.hpp"
#include "earshot/simulated_link.hpp"
#include "packet_reader.hpp"

namespace earshot::bench {
namespace {

using namespace std::chrono_literals;

constexpr PlayerId player{0};
constexpr int names = 200, warm_up_ticks = 400, ticks = 4000;

struct Traffic {
  std::size_t bytes = 0, shots = 0;
  float worst_error = 0;
};

/// All that one player is sent, once the link has settled and the names are known.
Traffic measure(Vec3 at, double shots_per_tick, int loops, Time ping = 5ms) {
  Traffic traffic;
  PacketReader reader;
  std::vector<Vec3> places;  // Of this tick.
  bool report_due = false;
  protocol::NetSoundId last_net_id = 0;
  const auto take = [&](PlayerId, Delivery, Packet packet) {
    traffic.bytes += packet.size();
    report_due = true;
    for (const protocol::EffectMessage& message : reader.read(packet)) {
      const auto* state = std::get_if<protocol::SoundState>(&message);
      if (state == nullptr || state->net_id <= last_net_id) continue;
      last_net_id = state->net_id;
      const Vec3 heard = state->motion.value_or(protocol::Motion{}).to.place();
      const auto error = [&](Vec3 place) { return length(place - heard); };
      traffic.worst_error =
          std::max(traffic.worst_error, error(std::ranges::min(places, {}, error)));
      ++traffic.shots;
    }
  };
  Server server = Server::create({.send = take}).value();
  require(server.add_player(player, at));

  std::mt19937 random{1};
  const auto play = [&](int name, bool loop) {
    std::uniform_real_distribution<float> around{-35, 35};
    places.push_back(at + Vec3{around(random), around(random), around(random) / 20});
    (void)server
        .play(static_cast<SoundIndex>(name), {.at = places.back(), .loop = loop, .range = 50})
        .value();
  };
  for (int i = 0; i < names; ++i)
    (void)server.set_length(fmt::format("sounds/effect{}.ogg", i), 500ms).value();
  for (int i = 0; i < std::max(names, loops); ++i) play(i % names, i < loops);

  WireWriter wire;
  SimulatedLink up{{.latency = ping}, 1};
  for (int tick = 0; tick < warm_up_ticks + ticks; ++tick) {
    if (tick == warm_up_ticks) traffic = {};
    for (int count = shots_per_tick > 0 ? std::poisson_distribution{shots_per_tick}(random) : 0;
         count > 0; --count) {
      play(static_cast<int>(random() % names), false);
    }
    // As from a real clock, the ticks are not whole milliseconds apart.
    const Time now = tick * 50ms + Time{random() % 900};
    up.deliver(now, [&](Packet report, Delivery, Time arrival) {
      require(server.receive(player, report, arrival));
    });
    server.update(now);
    if (std::exchange(report_due, false)) up.send(now, Delivery::unreliable, reader.report(wire));
    places.clear();
  }
  return traffic;
}

}  // namespace

void bench_wire() {
  fmt::print(
      "\nBytes for each positional one-shot, with packet headers and heartbeats, at 100 km from "
      "the origin\n");
  const Vec3 far{99'900, -99'900, 800};
  // On a slow link, each is sent twice, because an acknowledgement would come too late to repeat
  // it.
  for (const auto& [ping, most] : {std::pair{5ms, 12}, {120ms, 20}, {300ms, 20}}) {
    for (const double rate : {0.2, 1.0, 5.0}) {
      const Traffic traffic = measure(far, rate, 0, ping);
      const double each = static_cast<double>(traffic.bytes) / static_cast<double>(traffic.shots);
      fmt::print(
          "{:3} ms of ping, {:3} a tick: {:.1f} bytes, placed within {:.1f} cm; {} and 5: {}\n",
          ping.count(), rate, each, 100 * traffic.worst_error, most,
          verdict(each <= most && traffic.worst_error <= 0.05F));
    }
  }
  const std::size_t idle = measure(far, 0, 0).bytes;
  const std::size_t looping = measure(far, 0, 50).bytes;
  fmt::print(
      "An idle link carries {:.1f} bytes a second for the clock, and 50 steady loops add {} in "
      "all: {}\n",
      static_cast<double>(idle) * 20 / ticks, looping - idle, verdict(looping == idle));
}

}  // namespace earshot::bench

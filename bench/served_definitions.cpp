// What defined sounds cost a server, in time and in bytes.

#include <fmt/format.h>

#include "earshot/server.hpp"
#include "earshot/simulated_link.hpp"
#include "packet_reader.hpp"
#include "support/memory_files.hpp"

namespace earshot::bench {
namespace {

using namespace std::chrono_literals;

constexpr const char* definitions = R"(
    [sound.rifle]
    files = ["1.wav", "2.wav", "3.wav"]
    pitch = [0.95, 1.05]
    range = 300

    [sound.cannon]
    pitch = [0.95, 1.05]
    range = 300
    [[sound.cannon.layer]]
    files = ["1.wav", "2.wav", "3.wav"]
    volume = { by = "distance", points = [[10, 1], [80, 0]] }
    [[sound.cannon.layer]]
    files = ["4.wav", "5.wav", "6.wav"]
    volume = { by = "distance", points = [[10, 0], [80, 1]] }

    [sound.engine]
    loop = true
    layer = [{ file = "1.wav", volume = { by = "rpm", points = [[800, 1], [3000, 0]] } },
             { file = "2.wav", volume = { by = "rpm", points = [[800, 0], [3000, 1]] } },
             { file = "3.wav", pitch = { by = "rpm", points = [[800, 0.5], [3000, 2]] } }])";

/// A server, and up to one player who acknowledges all that arrives.
class Link {
 public:
  Link(bool has_player, Time ping) : up_{{.latency = ping}, 1} {
    if (has_player) require(server.add_player(player));
  }

  /// Returns the server's processor time, with that of `ask`.
  template <class Ask>
  double tick(Time now, const Ask& ask) {
    const double began = thread_seconds();
    up_.deliver(now, [&](Packet report, Delivery, Time arrival) {
      require(server.receive(player, report, arrival));
    });
    ask();
    server.update(now);
    const double spent = thread_seconds() - began;

    for (const auto& packet : down_) {
      bytes += packet.size();
      messages += reader_.read(packet).size();
    }
    if (!down_.empty()) up_.send(now, Delivery::unreliable, reader_.report(wire_));
    down_.clear();
    return spent;
  }

  std::size_t bytes = 0, messages = 0;
  Server server = Server::create({.send =
                                      [this](PlayerId, Delivery, Packet packet) {
                                        down_.emplace_back(packet.begin(), packet.end());
                                      },
                                  .mounts = files(),
                                  .definitions = "sounds.toml"})
                      .value();

 private:
  static constexpr PlayerId player{0};

  static Mounts files() {
    const auto made = std::make_shared<test::MemoryFiles>();
    for (int number = 1; number <= 6; ++number)
      made->add(fmt::format("{}.wav", number), test::float_wav(std::vector<float>(24'000)));
    made->add("sounds.toml", definitions);
    return test::mounts_of(made);
  }

  SimulatedLink up_;
  PacketReader reader_;
  WireWriter wire_;
  std::vector<std::vector<std::uint8_t>> down_;
};

/// The time for each play of each name, from its call to its end.
std::array<double, 3> time_plays(bool has_player) {
  constexpr std::array names{"1.wav", "rifle", "cannon"};
  constexpr int plays = 100, rounds = 12, ticks = 100;
  std::array<Link, 3> links{{{has_player, 5ms}, {has_player, 5ms}, {has_player, 5ms}}};
  std::array<double, 3> best{INFINITY, INFINITY, INFINITY};
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t which = 0; which < names.size(); ++which) {
      Link& link = links[which];
      double spent = 0;
      for (int tick = 0; tick < ticks; ++tick) {
        spent += link.tick((round * ticks + tick) * 50ms, [&] {
          for (int play = 0; play < plays; ++play) {
            const Vec3 at{static_cast<float>(play), static_cast<float>(tick), 0};
            (void)link.server.play(names[which], {.at = at, .range = 300}).value();
          }
        });
      }
      best[which] = std::min(best[which], spent / (plays * ticks));
    }
  }
  for (const Link& link : links)
    require(!has_player || link.messages >= std::size_t{plays} * ticks * rounds,
            "a play was not sent");
  return best;
}

/// A vehicle is one defined sound, or a sound for each layer.
void set_revs(Server& server, const std::vector<SoundId>& sounds, float revs) {
  if (sounds.size() == 1) return server.set_parameter(sounds[0], "rpm", 800 + 2200 * revs);
  for (const SoundId sound : sounds) {
    server.set_volume(sound, revs);
    server.set_pitch(sound, 0.5F + 1.5F * revs);
  }
}

/// Bytes a second for eight vehicles whose revs change on every tick.
double vehicles_bytes(int ticks_a_second, bool move, bool is_defined) {
  constexpr int cars = 8, warm_up = 10, seconds = 30;
  Link link{true, 50ms};
  std::array<std::vector<SoundId>, cars> sounds;
  for (int car = 0; car < cars; ++car) {
    for (const char* name :
         is_defined ? std::vector{"engine"} : std::vector{"1.wav", "2.wav", "3.wav"})
      sounds[car].push_back(link.server.play(name, {.on = EntityId(car), .loop = true}).value());
  }
  for (int tick = 0; tick < (warm_up + seconds) * ticks_a_second; ++tick) {
    if (tick == warm_up * ticks_a_second) link.bytes = link.messages = 0;
    const float time = static_cast<float>(tick) / static_cast<float>(ticks_a_second);
    (void)link.tick(tick * Time{1s} / ticks_a_second, [&] {
      for (int car = 0; car < cars; ++car) {
        const float radius = 20 + 5 * static_cast<float>(car);
        const float angle = 2.4F * static_cast<float>(car) + (move ? 15 * time / radius : 0);
        link.server.place_entity(EntityId(car), Vec3{std::cos(angle), std::sin(angle), 0} * radius);
        const float revs = std::fmod(time / 5 + static_cast<float>(car) / cars, 1.0F);
        set_revs(link.server, sounds[car], revs);
      }
    });
  }
  // A parameter that keeps changing is sent about ten times a second, whatever the tick rate.
  const int changes = is_defined ? 9 : ticks_a_second;
  require(link.messages >= std::size_t{cars} * seconds * changes, "a change was not sent");
  return static_cast<double>(link.bytes) / seconds;
}

}  // namespace

void bench_served_definitions() {
  fmt::print("\nThe server's time for one play, from the call to the sound's end\n");
  for (const bool has_player : {true, false}) {
    const auto [plain, rifle, cannon] = time_plays(has_player);
    fmt::print(
        "{}: {:.0f} ns for a file, {:.2f}x with variants, {:.2f}x with two layers of them; at most "
        "1.5x: {}\n",
        has_player ? "Heard by one player" : "Heard by nobody", plain * 1e9, rifle / plain,
        cannon / plain, verdict(std::max(rifle, cannon) <= 1.5 * plain));
  }
  fmt::print("Bytes a second for eight three-layer vehicles whose revs change on every tick\n");
  for (const bool move : {false, true}) {
    for (const int rate : {20, 30, 60}) {
      const double defined = vehicles_bytes(rate, move, /*is_defined=*/true);
      fmt::print(
          "{}, {} ticks a second: {:.0f} with a parameter, {:.0f} as separate sounds; under 3,000: "
          "{}\n",
          move ? "Moving" : "Standing", rate, defined,
          vehicles_bytes(rate, move, /*is_defined=*/false), verdict(defined < 3000));
    }
  }
}

}  // namespace earshot::bench

// What performers and their listeners cost a server.

#include <fmt/format.h>

#include <random>

#include "api/packets.hpp"
#include "earshot/server.hpp"
#include "performance/chunks/chunker.hpp"
#include "song_peer.hpp"

namespace earshot::bench {
namespace {

using namespace std::chrono_literals;
using Blob = std::vector<std::uint8_t>;

constexpr int performers = 200, listeners = 1000;
constexpr Time tick = 50ms, warm_up = 4s, measured = 20s;

/// A client that performs, reads and acknowledges, but mixes nothing.
struct Visitor {
  Vec3 at, velocity;
  std::vector<Blob> inbox{}, outbox{};
  protocol::ReceivedPackets received{};
  protocol::AckedChannel channel{protocol::PacketFormat<protocol::PerformancePacket>::kind};
  const Song* song = nullptr;
  std::unique_ptr<song::Chunker> chunker{};
  Time origin{0};
  std::size_t chunks = 0;
  int performances = 0;

  void handle(const protocol::PerformanceMessage& message) {
    if (const auto* cue = std::get_if<protocol::Cue>(&message.payload)) {
      chunker = std::make_unique<song::Chunker>(*song, cue->budget);
      origin = cue->origin;
    }
    chunks += std::holds_alternative<protocol::ChunkBytes>(message.payload) ? 1 : 0;
    performances += std::holds_alternative<protocol::PerformanceBegun>(message.payload) ? 1 : 0;
    performances -= std::holds_alternative<protocol::PerformanceEnded>(message.payload) ? 1 : 0;
  }

  void answer(Time now, WireWriter& wire) {
    const auto send = [this](Packet packet) { outbox.emplace_back(packet.begin(), packet.end()); };
    for (const Blob& blob : std::exchange(inbox, {})) {
      const auto packet = protocol::read_server_packet(blob, received).value();
      if (const auto* state = std::get_if<protocol::StatePacket>(&packet)) {
        received.add(*state);
        send(
            protocol::write_packet(wire, protocol::Report{received.latest(), received.received()}));
      } else if (const auto* messages = std::get_if<protocol::PerformancePacket>(&packet)) {
        channel.handle(*messages, [this](const protocol::PerformanceMessage& message) {
          return handle(message), true;
        });
      }
    }
    while (chunker && !chunker->is_done() && chunker->next_start() < now + 3s - origin)
      channel.post(1, encode(protocol::ChunkBytes{chunker->next()}));
    channel.flush(now, {200ms}, wire, send);
  }
};

void run(const std::vector<MidiFile>& songs, float width) {
  std::vector<Visitor> visitors(performers + listeners);
  std::size_t bytes = 0;
  Server server = Server::create({.send =
                                      [&](PlayerId id, Delivery, Packet packet) {
                                        bytes += packet.size();
                                        visitors[static_cast<std::size_t>(id)].inbox.emplace_back(
                                            packet.begin(), packet.end());
                                      },
                                  .performances = {.allowed = true}})
                      .value();
  std::mt19937 random{1};
  std::uniform_real_distribution<float> unit{-0.5F, 0.5F};
  WireWriter wire;
  for (std::size_t index = 0; index < visitors.size(); ++index) {
    Visitor& visitor = visitors[index];
    visitor.at = Vec3{unit(random), unit(random), 0} * width;
    const float heading = 7 * unit(random);
    const bool walks = index >= performers || index % 10 == 0;
    visitor.velocity = Vec3{std::cos(heading), std::sin(heading), 0} * (walks ? 1.5F : 0);
    require(server.add_player(PlayerId{index}, visitor.at));
    if (index >= performers) continue;
    visitor.song = songs[index % songs.size()].song.get();
    for (const protocol::Request& request :
         {protocol::Request{protocol::Hello{}},
          protocol::Request{protocol::Offer{1, "A song", 0s, 60s}}})
      require(server.receive(PlayerId{index}, protocol::write_packet(wire, request), 0s));
  }

  double seconds = 0;
  for (Time now{0}; now < warm_up + measured; now += tick) {
    if (now == warm_up) std::tie(seconds, bytes) = std::pair{0.0, 0};
    const double before = thread_seconds();
    for (std::size_t index = 0; index < visitors.size(); ++index) {
      Visitor& visitor = visitors[index];
      for (const Blob& blob : visitor.outbox) require(server.receive(PlayerId{index}, blob, now));
      visitor.at = visitor.at + visitor.velocity * static_cast<float>(Seconds{tick}.count());
      server.place_player(PlayerId{index}, visitor.at);
    }
    server.update(now);
    seconds += thread_seconds() - before;
    for (Visitor& visitor : visitors) {
      visitor.outbox.clear();
      visitor.answer(now, wire);
    }
  }

  double performances = 0;
  for (const Visitor& visitor : visitors) {
    const auto within = [&](float range) {
      return std::min<std::ptrdiff_t>(
          PerformanceRules{}.nearest,
          std::ranges::count_if(std::span{visitors}.first(performers), [&](const Visitor& other) {
            return length(other.at - visitor.at) < range;
          }));
    };
    require(visitor.performances >= within(98) && visitor.performances <= within(113) &&
                std::cmp_greater_equal(visitor.chunks, visitor.performances),
            "a listener was not sent the performers in range");
    performances += visitor.performances;
  }
  const double length = Seconds{measured}.count();
  const auto count = static_cast<double>(visitors.size());
  fmt::print(
      "  {:>4.0f} m square: {:.1f}% of one core; each is sent {:.0f} performers, in {:.0f} bytes a "
      "second  {}\n",
      width, 100 * seconds / length, performances / count,
      static_cast<double>(bytes) / count / length, verdict(seconds / length < 0.1));
}

}  // namespace

void bench_festival() {
  const std::vector<MidiFile> songs = openmsx_songs();
  fmt::print("\n{} performers and {} listeners on one server\n", performers, listeners);
  for (const float width : {600.0F, 80.0F}) run(songs, width);
}

}  // namespace earshot::bench

// A host that brings its own netcode: Earshot's packets ride inside the game's datagrams, entities
// travel in the game's snapshots, and a gunshot is predicted. Two queues stand in for the socket.
// Run it from the top of the checkout. It prints how loud each ear is as a cart goes by.

#include <array>
#include <cmath>
#include <cstdio>
#include <deque>
#include <earshot/client.hpp>
#include <earshot/server.hpp>
#include <utility>
#include <vector>

namespace {

using namespace std::chrono_literals;
using earshot::Time;
using earshot::Vec3;
using Bytes = std::vector<std::uint8_t>;

constexpr earshot::PlayerId ann{1};
constexpr earshot::EntityId ann_body{1}, cart{2};
constexpr Time tick = 50ms;

// The game's own messages. This link loses nothing; over a real one, packets that are marked
// reliable go on the game's reliable channel.
struct Snapshot {
  Time time{0};
  Vec3 cart_at;
  earshot::SnapshotSound cart_event;
  std::vector<Bytes> audio;
};
struct Input {
  std::uint64_t number = 0;
  bool fires = false;
  std::vector<Bytes> audio;
};

class GameServer {
 public:
  explicit GameServer(const earshot::Mounts& mounts)
      : audio_{earshot::Server::create(
                   {.send =
                        [this](earshot::PlayerId, earshot::Delivery, earshot::Packet packet) {
                          outgoing_.emplace_back(packet.begin(), packet.end());
                        },
                    .mounts = mounts,
                    .replicate_entities = false})  // The game's snapshots carry them.
                   .value()} {
    audio_.add_player(ann).map_error(earshot::print_problem);
    audio_.set_player_entity(ann, ann_body);
    audio_.play("boat.flac", {.on = cart, .loop = true, .min_distance = 3}).value();
  }

  void take(const Input& input, Time now) {
    for (const Bytes& packet : input.audio)
      audio_.receive(ann, packet, now).map_error(earshot::print_problem);
    if (!input.fires) return;
    audio_
        .play("chime.ogg",
              {.on = ann_body,
               .predicted = earshot::Prediction{ann, earshot::PredictionKey{input.number}}})
        .value();
  }

  Snapshot run_tick(Time now) {
    const Vec3 cart_at{-12 + 6 * std::chrono::duration<float>{now}.count(), 3, 0};
    audio_.place_entity(cart, cart_at);  // Only to know who is in range.
    if (now == 3s)
      audio_.raise_event(cart, {earshot::EntityEvent::move, audio_.index("bird.ogg").value()});
    audio_.update(now);
    return {now, cart_at, audio_.event_for(ann, cart), std::exchange(outgoing_, {})};
  }

 private:
  std::vector<Bytes> outgoing_;
  earshot::Server audio_;
};

class GameClient {
 public:
  explicit GameClient(const earshot::Mounts& mounts)
      : audio_{earshot::Client::create({.send =
                                            [this](earshot::Delivery, earshot::Packet packet) {
                                              outgoing_.emplace_back(packet.begin(), packet.end());
                                            },
                                        .mounts = mounts,
                                        .buffer = 120ms,  // This client updates only once a tick.
                                        .loading = earshot::Loading::in_step})
                   .value()} {}

  void take(const Snapshot& snapshot) {
    for (const Bytes& packet : snapshot.audio)
      audio_.receive(packet).map_error(earshot::print_problem);
    audio_.place_entity(cart, snapshot.cart_at);  // A real game passes its interpolated place.
    audio_.play_event(cart, snapshot.cart_event, snapshot.time).map_error(earshot::print_problem);
  }

  Input run_frame(bool fires) {
    ++inputs_;
    if (fires)
      audio_.predict(earshot::PredictionKey{inputs_}, "chime.ogg")
          .map_error(earshot::print_problem);
    audio_.set_listener({.at = {0, 0, 0}});
    audio_.update();
    return {inputs_, fires, std::exchange(outgoing_, {})};
  }

  /// A real game calls `render` from its sound device's callback.
  std::array<float, 2> peaks_of_one_tick() {
    std::vector<float> samples(2 * earshot::to_frames(tick, 48'000));
    audio_.render(samples);
    std::array<float, 2> peaks{};
    for (std::size_t i = 0; i < samples.size(); ++i)
      peaks[i % 2] = std::max(peaks[i % 2], std::abs(samples[i]));
    return peaks;
  }

 private:
  std::vector<Bytes> outgoing_;
  std::uint64_t inputs_ = 0;
  earshot::Client audio_;
};

}  // namespace

int main() try {
  earshot::Mounts mounts;
  if (!mounts.add_folder("examples/demo").map_error(earshot::print_problem)) return 1;
  GameServer server{mounts};
  GameClient client{mounts};
  std::deque<Snapshot> down;
  std::deque<Input> up;
  constexpr std::size_t ticks_in_flight = 2;

  for (Time now{0}; now < 4s; now += tick) {
    for (; up.size() > ticks_in_flight; up.pop_front()) server.take(up.front(), now);
    down.push_back(server.run_tick(now));
    for (; down.size() > ticks_in_flight; down.pop_front()) client.take(down.front());
    up.push_back(client.run_frame(/*fires=*/now == 1s));
    const auto [left, right] = client.peaks_of_one_tick();
    if (now % 500ms == 0s)
      std::printf("%.1f s  left %.2f  right %.2f\n", std::chrono::duration<double>{now}.count(),
                  left, right);
  }
} catch (const std::exception&) {
  return 1;
}

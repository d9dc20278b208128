#include "game.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "wav.hpp"

namespace shooter {
namespace {

using namespace earshot;
using namespace std::chrono_literals;

constexpr Time shot_interval = Time{1min} / 900;
constexpr LinkConditions internet{.latency = 40ms, .jitter = 5ms, .loss = 0.02};
constexpr EntityId truck{100};
constexpr std::array<Vec3, 2> ann_and_bob{{{0, 0, 0}, {100, 0, 0}}};
constexpr Vec3 cid{-150, 0, 0};

/// What a machine tells the server about each round that it fires.
struct Shot {
  PredictionKey key;
  Time time;
};

template <class T>
T or_stop(Result<T> result) {
  if (!result) throw std::runtime_error{result.error().message};
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

Mounts mount(const std::filesystem::path& folder) {
  Mounts mounts;
  or_stop(mounts.add_folder(folder));
  return mounts;
}

}  // namespace

Game::Machine::Machine(Game& game, std::uint64_t number, ClientOptions options)
    : player{number},
      body{number},
      down{internet, 3 * number},
      up{internet, 3 * number + 1},
      inputs{{.latency = internet.latency}, 3 * number + 2},
      client{[&] {
        options.send = [this, &game](Delivery how, Packet bytes) {
          up.send(game.now_, how, bytes);
        };
        options.mounts = game.files_.mounts();
        options.definitions = "sounds.toml";
        return or_stop(Client::create(options));
      }()} {
  for (const char* name : {"click", "step", "rifle", "engine"}) or_stop(client.load(name));
  or_stop(game.server_.add_player(player));
  game.server_.set_player_entity(player, body);
}

Game::Game(const std::filesystem::path& folder, Loading loading,
           std::function<void(const Caption&)> show)
    : files_{mount(folder)},
      server_{or_stop(
          Server::create({.send =
                              [this](PlayerId to, Delivery how, Packet bytes) {
                                (to == home_.player ? home_ : away_).down.send(now_, how, bytes);
                              },
                          .mounts = files_.mounts(),
                          .definitions = "sounds.toml"}))},
      home_{*this, 1, {.loading = loading, .on_caption = std::move(show)}},
      away_{*this, 2, {.loading = loading}} {
  server_.place_entity(home_.body, ann_and_bob[0]);
  server_.place_entity(away_.body, cid);
  server_.place_player(away_.player, cid);
  away_.client.set_listener({.at = cid});
}

Time Game::now() const { return to_time(frames_, rate); }

/// Whether this frame is the first that is past a moment of the round.
bool Game::at(Time moment) const {
  const Time latest = now_ - (now_ - moment + round) % round;
  return latest > before_;
}

bool Game::during(Time from, Time to) const { return now_ % round >= from && now_ % round < to; }

void Game::render(std::span<float> out) {
  home_.client.render(out);
  frames_ += std::ssize(out) / 2;
}

void Game::update() {
  now_ = now();
  reload_edited_files();
  play_at_home();
  fire(home_, during(3500ms, 4500ms));
  fire(away_, during(5s, 6s));
  run_server();
  for (Machine* machine : {&home_, &away_}) {
    machine->down.deliver(
        now_, [&](Packet bytes, Delivery, Time) { or_stop(machine->client.receive(bytes)); });
    machine->client.update();
  }
  // Nobody listens to the second machine, but rendering is its clock.
  std::array<float, std::size_t{2} * 240> unheard{};
  for (; away_frames_ < frames_; away_frames_ += 240) away_.client.render(unheard);
  before_ = now_;
}

void Game::reload_edited_files() {
  for (const std::string& name : files_.poll(now_)) {
    server_.reload(name)
        .and_then([&] { return home_.client.reload(name); })
        .and_then([&] { return away_.client.reload(name); })
        .or_else(print_problem);
  }
}

/// Menus, footsteps and listeners are the client's own business.
void Game::play_at_home() {
  Client& client = home_.client;
  if (at(500ms) || at(800ms) || at(15500ms)) or_stop(client.play("click"));
  for (Time step = 1200ms; step < 3200ms; step += 500ms) {
    const float surface = step < 2s ? 0 : 1;  // Grass, and then a metal bridge.
    if (at(step)) or_stop(client.play("step", {.parameters = {{"surface", surface}}}));
  }
  const std::array<Listener, 2> listeners{{{.at = ann_and_bob[0]}, {.at = ann_and_bob[1]}}};
  const std::size_t count = during(12s, round) ? 2 : 1;
  client.set_listeners(std::span{listeners}.first(count));
  server_.set_player_places(home_.player, std::span{ann_and_bob}.first(count));
}

/// Each round is played a little ahead with a delay, so the rhythm does not depend on the frame
/// rate.
void Game::fire(Machine& machine, bool is_trigger_held) {
  if (!is_trigger_held) return machine.next_shot.reset();
  const Time now = machine.client.now();
  Time next = machine.next_shot.value_or(now);
  for (; next < now + 30ms; next += shot_interval) {
    const Shot shot{PredictionKey{++machine.shots}, now_ + (next - now)};
    or_stop(machine.client.predict(shot.key, "rifle", {.on = machine.body, .delay = next - now}));
    machine.inputs.send(now_, Delivery::reliable,
                        {reinterpret_cast<const std::uint8_t*>(&shot), sizeof shot});
  }
  machine.next_shot = next;
}

void Game::run_server() {
  for (Machine* machine : {&home_, &away_}) {
    machine->up.deliver(now_, [&](Packet bytes, Delivery, Time) {
      or_stop(server_.receive(machine->player, bytes, now_));
    });
    machine->inputs.deliver(now_, [&](Packet bytes, Delivery, Time) {
      Shot shot{};
      std::memcpy(&shot, bytes.data(), sizeof shot);
      // Every round is put off by the same time, so the others hear an even rhythm too.
      or_stop(server_.play("rifle", {.on = machine->body,
                                     .delay = shot.time + 60ms - now_,
                                     .predicted = {{machine->player, shot.key}}}));
    });
  }

  if (at(7s)) {
    server_.glide_entity(truck, {-5, 5, 0}, 0s);
    engine_ = or_stop(server_.play("engine", {.on = truck, .parameters = {{"rpm", 800}}}));
  }
  if (at(8s)) server_.set_time_scale(0.5F);
  if (at(9s)) server_.set_time_scale(1);
  if (at(10s)) server_.glide_entity(truck, {95, 5, 0}, 3s);  // It leaves Ann, and reaches Bob.
  if (during(10s, 12s)) {
    const auto seconds = static_cast<float>(Seconds{now_ % round - 10s}.count());
    server_.set_parameter(engine_, "rpm", std::min(800 + 2200 * seconds, 3000.0F));
  }
  if (at(15s)) server_.stop_all(Bus::effects, 300ms);
  server_.update(now_);
}

}  // namespace shooter

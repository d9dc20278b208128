// A server and two clients in one program. Ann hears a bell ring. Bob joins a second later, over a
// bad link, and hears the rest of it. What each hears goes to ann.raw and bob.raw.

#include <earshot/earshot.hpp>
#include <fstream>
#include <iostream>

using namespace earshot;
using namespace std::chrono_literals;

namespace {

template <class T>
T or_stop(Result<T> result) {
  if (!result) throw std::runtime_error{result.error().message};
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

struct Player {
  SimulatedLink down, up;  // These stand in for your network.
  std::optional<Client> client{};
  std::ofstream recording{};
};

void run(const char* folder) {
  Mounts mounts;
  or_stop(mounts.add_folder(folder));

  const LinkConditions bad{.latency = 120ms, .loss = 0.1};
  std::array<Player, 2> players{{{{{}, 1}, {{}, 2}}, {{bad, 3}, {bad, 4}}}};
  Time now{0};

  const auto to_client = [&](PlayerId id, Delivery how, Packet bytes) {
    players[static_cast<std::size_t>(id)].down.send(now, how, bytes);
  };
  Server server = or_stop(Server::create({.send = to_client, .mounts = mounts}));

  const auto join = [&](std::size_t number, Vec3 at, const char* file) {
    Player& player = players[number];
    const auto to_server = [&](Delivery how, Packet bytes) { player.up.send(now, how, bytes); };
    player.client =
        or_stop(Client::create({.send = to_server, .mounts = mounts, .loading = Loading::in_step}));
    player.client->set_listener({.at = at});
    player.recording.open(file, std::ios::binary);
    or_stop(server.add_player(PlayerId{number}, at));
  };

  for (; now < 4s; now += 20ms) {
    if (now == 0s) join(0, {-2, 0, 0}, "ann.raw");
    if (now == 0s) or_stop(server.play("bell.ogg", {.at = Vec3{0, 0, 0}}));
    if (now == 1s) join(1, {2, 0, 0}, "bob.raw");
    server.update(now);

    for (std::size_t number = 0; number < players.size(); ++number) {
      auto& [down, up, client, recording] = players[number];
      if (!client) continue;
      Client& ears = *client;
      down.deliver(now, [&](Packet bytes, Delivery, Time) { or_stop(ears.receive(bytes)); });
      ears.update();
      up.deliver(now, [&](Packet bytes, Delivery, Time) {
        or_stop(server.receive(PlayerId{number}, bytes, now));
      });

      std::array<float, 2 * to_frames(20ms, 48'000)> samples{};
      ears.render(samples);
      recording.write(reinterpret_cast<const char*>(samples.data()), sizeof samples);
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  run(argc > 1 ? argv[1] : ".");
  std::cout << "Wrote ann.raw and bob.raw\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// Quake II's rule for a player's cries of pain, heard from an installation of the game:
//   example_quake2_pain /path/to/quake2 [model]

#include <earshot/engine.hpp>
#include <earshot/quake2.hpp>
#include <iostream>
#include <random>
#include <thread>

namespace {

using namespace std::chrono_literals;
namespace quake2 = earshot::quake2;

constexpr int player_entity = 1;

class PainVoice {
 public:
  /// Call it at the end of each frame in which the player was hurt.
  void hurt(quake2::Sounds& sounds, int health, earshot::Time now) {
    if (now < quiet_until_) return;
    quiet_until_ = now + 700ms;
    const int band = health < 25 ? 25 : health < 50 ? 50 : health < 75 ? 75 : 100;
    const std::string name =
        "*pain" + std::to_string(band) + (coin_() % 2 == 0 ? "_1.wav" : "_2.wav");
    std::cout << "health " << health << ": " << name << '\n';
    sounds.index(name)
        .and_then([&](int sound) {
          return sounds.start(
              {.sound = sound, .entity = player_entity, .channel = quake2::channel_voice});
        })
        .map_error(earshot::print_problem);
  }

 private:
  earshot::Time quiet_until_{0};
  std::mt19937 coin_;
};

earshot::Result<void> run(const std::filesystem::path& root, const std::string& model) {
  const auto mounts = quake2::mount_game(root);
  if (!mounts) return earshot::fail(mounts.error());
  auto engine = earshot::Engine::open(
      {.folders = {}, .mounts = *mounts, .space = quake2::space, .rules = quake2::rules()});
  if (!engine) return earshot::fail(engine.error());
  engine->client().set_bus_volume(earshot::Bus::effects, quake2::effects_volume);
  engine->server().set_player_entity(earshot::Engine::player, earshot::EntityId{player_entity});

  quake2::Sounds sounds{engine->server(), *mounts};
  sounds.set_skin(player_entity, "player\\" + model + "/skin");
  PainVoice voice;
  constexpr earshot::Time frame = 100ms;
  for (int count = 0; count < 50; ++count) {
    if (const int health = 99 - 2 * count; count < 43) voice.hurt(sounds, health, count * frame);
    engine->update();
    std::this_thread::sleep_for(frame);
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: example_quake2_pain QUAKE2_FOLDER [MODEL]\n";
    return 2;
  }
  return run(argv[1], argc > 2 ? argv[2] : "male").map_error(earshot::print_problem) ? 0 : 1;
}

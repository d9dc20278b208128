// A single-player game's first sound. Run it from the top of the checkout.

#include <earshot/earshot.hpp>
#include <thread>

int main() {
  auto engine = earshot::Engine::open({.folders = {"examples/demo"}});
  auto bell = engine ? engine->play("bell.ogg", {.at = earshot::Vec3{1, 1, 0}})
                     : earshot::fail(engine.error());
  if (!bell) earshot::print_problem(bell.error());
  while (bell && engine->is_playing(*bell)) {
    engine->update();
    std::this_thread::sleep_for(std::chrono::milliseconds{16});
  }
  return bell ? 0 : 1;
}

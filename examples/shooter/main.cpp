// A small shooter: predicted automatic fire, a vehicle, footsteps, menus, slow motion, split screen
// and captions.
//
//     shooter FOLDER           plays four rounds. Edit the folder's sounds.toml or a WAV meanwhile
//     shooter FOLDER out.wav   writes one round, with no sound device

#include <earshot/sdl_device.hpp>
#include <iostream>
#include <thread>
#include <utility>

#include "game.hpp"
#include "wav.hpp"

using namespace std::chrono_literals;

namespace {

/// A game would draw each caption until it is taken down. This prints each new text.
void show(const earshot::Caption& caption) {
  static std::string last;
  if (caption.text.empty()) return;
  std::string line{caption.text};
  if (caption.bearing) line += *caption.bearing < 0 ? ", to the left" : ", to the right";
  if (std::exchange(last, line) != line) std::cout << '[' << line << "]\n" << std::flush;
}

void play(const char* folder) {
  shooter::Game game{folder, earshot::Loading::threads, show};
  const auto device = earshot::SdlDevice::open([&](std::span<float> out) { game.render(out); });
  if (!device)
    throw std::runtime_error{device.error().message + "; name a WAV file to write instead"};
  for (; game.now() < 4 * shooter::Game::round; std::this_thread::sleep_for(10ms)) game.update();
}

void record(const char* folder, const char* file) {
  shooter::Game game{folder, earshot::Loading::in_step, show};
  constexpr std::size_t frame_samples = 2 * shooter::rate / 100;
  std::vector<float> samples;
  while (game.now() < shooter::Game::round) {
    game.update();
    samples.resize(samples.size() + frame_samples);
    game.render(std::span{samples}.last(frame_samples));
  }
  shooter::write_wav(file, samples, 2);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) throw std::runtime_error{"usage: shooter FOLDER [OUT.wav]"};
  if (argc == 2) play(argv[1]);
  if (argc == 3) record(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

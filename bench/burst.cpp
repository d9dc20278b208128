#include <fmt/format.h>

#include "local_game.hpp"

namespace earshot::bench {
namespace {

constexpr int shots = 10'000;
constexpr int names = 64;
constexpr double dialogue_hertz = 4500;

}  // namespace

void bench_burst() {
  const auto files = std::make_shared<test::MemoryFiles>();
  files->add("line", test::float_wav(test::sine(dialogue_hertz, 4)));
  for (int i = 0; i < names; ++i)
    files->add(std::to_string(i), test::float_wav(test::sine(100 + 29 * i, 1, 44'100), 44'100));
  LocalGame game{files, {}};
  for (int i = 0; i < names; ++i) (void)game.server.precache(std::to_string(i));
  (void)game.server.play("line", {.bus = Bus::dialogue});

  const Workload places = make_workload({.voices = shots, .rates = {1, 1}});
  double firing = 0;
  double slowest_block = 0;
  int most_voices = 0;
  test::Signal left;
  double peak = 0;
  while (game.blocks < 450) {
    double began = thread_seconds();
    for (int i = 0; game.blocks == 90 && i < shots; ++i) {
      require(game.server
                  .play(std::to_string(i % names),
                        {.at = places.voices[i].from, .pitch = places.voices[i].pitch})
                  .has_value(),
              "a one-shot was refused");
    }
    game.update();
    if (game.blocks == 90) firing = thread_seconds() - began;

    began = thread_seconds();
    game.render();
    slowest_block = std::max(slowest_block, thread_seconds() - began);
    const MixerStats stats = game.client.stats().mixer;
    most_voices = std::max(most_voices, stats.mixed_voices + stats.virtual_voices);
    peak = std::max(peak, test::peak(game.samples));
    std::ranges::copy(test::channel_of(game.samples, 0), std::back_inserter(left));
  }
  require(most_voices == shots + 1, "not every one-shot reached the mixer");

  double quietest = INFINITY;
  for (std::size_t at = 4800; at + 2400 <= left.size(); at += 2400) {
    quietest = std::min(quietest,
                        test::fit_tone(test::View{left}.subspan(at, 2400), dialogue_hertz).level);
  }
  const double deadline = static_cast<double>(block) / rate;
  fmt::print("\n{} one-shots in one tick, default limits\n", shots);
  fmt::print("Server and client took {:.1f} ms to fire them\n", firing * 1e3);
  fmt::print("The slowest block took {:.2f} of its {:.2f} ms: {}\n", slowest_block * 1e3,
             deadline * 1e3, verdict(slowest_block < deadline));
  fmt::print("The peak was {:.3f}: {}\n", peak, verdict(peak < 1));
  fmt::print("The dialogue fell by at most {:.1f} dB, and it never stopped: {}\n",
             -test::decibels(quietest / 0.5), verdict(quietest > 0.02));
}

}  // namespace earshot::bench

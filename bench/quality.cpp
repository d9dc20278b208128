#include <fmt/format.h>

#include "local_game.hpp"

namespace earshot::bench {
namespace {

/// Half a second of a tone at -6 dBFS, straight ahead.
test::Signal play(const Entrant& entrant, double hertz, int clip_rate, float pitch = 1) {
  const Workload workload{.clips = {{test::sine(hertz, 4, clip_rate), clip_rate}},
                          .voices = {{.clip = 0, .pitch = pitch, .from = {0, 1, 0}}},
                          .volume = 1};
  const auto contender = entrant.make(workload);
  (void)contender->run(20);
  (void)contender->run(94);
  return contender->recording;
}

/// Peers round their step, so the tone comes out a hair away from where it should.
test::Tone fit_near(test::View signal, double hertz) {
  double best = hertz;
  for (int offset = -20; offset <= 20; ++offset) {
    if (test::fit_tone(signal, hertz + offset).level > test::fit_tone(signal, best).level)
      best = hertz + offset;
  }
  double low = best - 1;
  double high = best + 1;
  while (high - low > 1e-7) {
    const double third = (high - low) / 3;
    if (test::fit_tone(signal, low + third).sinad_db <
        test::fit_tone(signal, high - third).sinad_db) {
      low += third;
    } else {
      high -= third;
    }
  }
  return test::fit_tone(signal, low);
}

double clip_size_ratio() {
  const auto files = std::make_shared<test::MemoryFiles>();
  const test::Signal samples = test::noise(88'200);
  files->add("clip", test::float_wav(samples, 44'100));
  LocalGame game{files, {}};
  (void)game.server.precache("clip");
  game.update();
  return static_cast<double>(game.client.stats().cache_bytes) /
         static_cast<double>(2 * samples.size());
}

}  // namespace

void bench_quality() {
  std::vector<Entrant> entrants = openal_entrants();
  entrants.insert(entrants.begin(), {earshot_entrant(), faudio_entrant()});
  constexpr auto tones = std::to_array<std::pair<double, int>>({{1000, 22'050},
                                                                {5000, 22'050},
                                                                {8000, 22'050},
                                                                {1000, 44'100},
                                                                {10'000, 44'100},
                                                                {16'000, 44'100}});

  fmt::print(
      "\nQuality, in dB: SINAD of 1, 5, 8 kHz from 22,050 Hz and 1, 10, 16 kHz from 44,100 Hz\n");
  for (const Entrant& entrant : entrants) {
    const double reference = fit_near(play(entrant, 100, 22'050), 100).level;
    double worst = INFINITY;
    double droop = 0;
    fmt::print("{:<16}", entrant.name);
    for (const auto& [hertz, clip_rate] : tones) {
      const test::Tone tone = fit_near(play(entrant, hertz, clip_rate), hertz);
      worst = std::min(worst, tone.sinad_db);
      droop = std::max(droop, std::abs(test::decibels(tone.level / reference)));
      fmt::print("{:7.1f}", tone.sinad_db);
    }
    const double alias = test::decibels(test::rms(play(entrant, 20'000, 44'100, 1.5F)) *
                                        std::numbers::sqrt2 / reference);
    fmt::print("   droop {:.4f}   alias {:6.1f}", droop, alias);
    if (&entrant == entrants.data())
      fmt::print("   90, 0.1, -80: {}", verdict(worst >= 90 && droop <= 0.1 && alias < -80));
    fmt::print("\n");
  }
  const double ratio = clip_size_ratio();
  fmt::print("A two-second clip takes {:.2f} times its 16-bit size; about 2: {}\n", ratio,
             verdict(ratio < 2.1));
}

}  // namespace earshot::bench

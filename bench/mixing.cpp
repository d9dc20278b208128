#include <fmt/format.h>

#include "bench.hpp"
#include "race.hpp"

namespace earshot::bench {

void bench_mixing() {
  const bool wide = has_avx512();
  std::vector<Entrant> entrants = openal_entrants();
  entrants.insert(entrants.begin(), {earshot_entrant(), faudio_entrant()});

  fmt::print("\nMixing with {}: ns per voice-frame, and how many times Earshot's that is\n{:<34}",
             instruction_set(), "");
  for (const Entrant& entrant : entrants) fmt::print("{:>17}", entrant.name);
  fmt::print("  target\n");

  const auto row = [&](const std::string& title, const Workload& workload, double times,
                       bool beat_faudio) {
    const int blocks = std::max(51'200 / static_cast<int>(workload.voices.size()), 30);
    const std::vector<double> best = race(lanes_of(entrants, workload), /*rounds=*/12, blocks);
    bool met = !beat_faudio || best[0] < best[1];
    fmt::print("{:<34}{:>17.2f}", title, best[0]);
    for (std::size_t i = 1; i < best.size(); ++i) {
      fmt::print("{:>17}", fmt::format("{:.2f} ({:.1f}x)", best[i], best[i] / best[0]));
      met = met && (i == 1 || best[i] >= times * best[0]);
    }
    fmt::print("  {}x bsinc24{}: {}\n", times, beat_faudio ? ", beat FAudio" : "", verdict(met));
    (void)std::fflush(stdout);
  };
  for (const int voices : {256, 1024, 4096})
    row(fmt::format("{} voices", voices), make_workload({.voices = voices}), wide ? 10 : 5, true);
  row("256 at 48 kHz, pitch 0.5 to 2",
      make_workload({.voices = 256, .rates = {rate, rate}, .pitches = {0.5F, 2.0F}}), wide ? 5 : 3,
      false);
  if (is_held_to_avx2()) return;
  entrants[0] = render_entrant();
  row("1024 by `earshot render`, 10 s", make_workload({.voices = 1024}), wide ? 10 : 5, true);
}

}  // namespace earshot::bench

#include <fmt/format.h>
#include <hwy/targets.h>

#include "bench.hpp"
#include "workload.hpp"

namespace earshot::bench {
namespace {

constexpr int rounds = 12;

/// Nanoseconds for each frame of each voice. The contenders take turns, and each keeps its best
/// round, so that a busy neighbour hurts none of them more than another.
std::vector<double> race(const std::vector<Entrant>& entrants, const Workload& workload) {
  std::vector<std::unique_ptr<Contender>> contenders;
  contenders.reserve(entrants.size());
  for (const Entrant& entrant : entrants) contenders.push_back(entrant.make(workload));

  const auto voices = static_cast<int>(workload.voices.size());
  std::vector<double> best(entrants.size(), INFINITY);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      best[i] = std::min(best[i], contenders[i]->run(std::max(51'200 / voices, 30)) * 1e9 / voices);
    }
  }
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    contenders[i]->check();
    require(test::rms(contenders[i]->recording) > 1e-3, entrants[i].name + " was silent");
  }
  return best;
}

}  // namespace

void bench_mixing() {
  const std::int64_t target = hwy::SupportedTargets() & -hwy::SupportedTargets();
  const bool wide = target == HWY_AVX3 || target == HWY_AVX3_DL;
  std::vector<Entrant> entrants = openal_entrants();
  entrants.insert(entrants.begin(), {earshot_entrant(), faudio_entrant()});

  fmt::print("\nMixing with {}: ns per voice-frame, and how many times Earshot's that is\n{:<34}",
             hwy::TargetName(target), "");
  for (const Entrant& entrant : entrants) fmt::print("{:>17}", entrant.name);
  fmt::print("  target\n");

  const auto row = [&](const std::string& title, const Workload& workload, double times,
                       bool beat_faudio) {
    const std::vector<double> best = race(entrants, workload);
    bool met = !beat_faudio || best[0] < best[1];
    fmt::print("{:<34}{:>17.2f}", title, best[0]);
    for (std::size_t i = 1; i < best.size(); ++i) {
      fmt::print("{:>17}", fmt::format("{:.2f} ({:.1f}x)", best[i], best[i] / best[0]));
      met = met && (i == 1 || best[i] >= times * best[0]);
    }
    fmt::print("  {}x bsinc24{}: {}\n", times, beat_faudio ? ", beat FAudio" : "", verdict(met));
    (void)std::fflush(stdout);
  };
  const auto usual = [](int voices) {
    return make_workload(voices, {22'050, 44'100}, {0.9F, 1.1F});
  };
  for (const int voices : {256, 1024, 4096})
    row(fmt::format("{} voices", voices), usual(voices), wide ? 10 : 5, true);
  row("256 at 48 kHz, pitch 0.5 to 2", make_workload(256, {rate, rate}, {0.5F, 2.0F}), wide ? 5 : 3,
      false);
  entrants[0] = render_entrant();
  row("1024 by `earshot render`, 10 s", usual(1024), wide ? 10 : 5, true);
}

}  // namespace earshot::bench

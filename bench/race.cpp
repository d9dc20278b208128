#include "race.hpp"

#include <hwy/targets.h>

#include "bench.hpp"

namespace earshot::bench {
namespace {

bool held_to_avx2 = false;

/// Highway gives better targets lower bits.
std::int64_t best_target() { return hwy::SupportedTargets() & -hwy::SupportedTargets(); }

}  // namespace

void hold_to_avx2() {
  hwy::DisableTargets(HWY_AVX2 - 1);
  held_to_avx2 = true;
}

bool is_held_to_avx2() { return held_to_avx2; }

bool has_avx512() { return best_target() <= HWY_AVX3; }

const char* instruction_set() { return hwy::TargetName(best_target()); }

std::vector<Lane> lanes_of(const std::vector<Entrant>& entrants, const Workload& workload) {
  std::vector<Lane> lanes;
  lanes.reserve(entrants.size());
  for (const Entrant& entrant : entrants) lanes.push_back({&entrant, &workload});
  return lanes;
}

std::vector<double> race(const std::vector<Lane>& lanes, int rounds, int blocks) {
  std::vector<std::unique_ptr<Contender>> contenders;
  contenders.reserve(lanes.size());
  for (const Lane& lane : lanes) contenders.push_back(lane.entrant->make(*lane.workload));

  std::vector<double> best(lanes.size(), INFINITY);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      const auto voices = static_cast<double>(lanes[i].workload->voices.size());
      best[i] = std::min(best[i], contenders[i]->run(blocks) * 1e9 / voices);
    }
  }
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    contenders[i]->check();
    require(test::rms(contenders[i]->recording) > 1e-3, lanes[i].entrant->name + " was silent");
  }
  return best;
}

}  // namespace earshot::bench

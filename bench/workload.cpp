#include "workload.hpp"

#include <random>

namespace earshot::bench {

Workload make_workload(int voices, std::pair<int, int> rates, std::pair<float, float> pitches) {
  constexpr std::size_t clips = 64;
  Workload workload;
  for (unsigned i = 0; i < clips; ++i) {
    const int clip_rate = i % 2 == 0 ? rates.first : rates.second;
    workload.clips.push_back({test::noise(std::size_t{2} * clip_rate, i + 1), clip_rate});
  }
  std::mt19937 random{1};
  const auto between = [&](float least, float most) {
    return std::uniform_real_distribution{least, most}(random);
  };
  for (int i = 0; i < voices; ++i) {
    workload.voices.push_back({.clip = i % clips,
                               .pitch = between(pitches.first, pitches.second),
                               .from = {between(-20, 20), between(-20, 20), between(-2, 2)},
                               .velocity = {between(-0.03F, 0.03F), between(-0.03F, 0.03F), 0}});
  }
  return workload;
}

}  // namespace earshot::bench

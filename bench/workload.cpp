#include "workload.hpp"

#include <array>
#include <random>

namespace earshot::bench {

float Workload::cutoff(Vec3 home, int step) {
  static constexpr std::array<float, 7> cutoffs{400, 1900, 600, 2800, 850, 4000, 1300};
  constexpr int steps_a_second = rate / block;
  const auto phase = static_cast<int>(std::abs(home.x) * 1000);
  return cutoffs[(step + phase) / steps_a_second % cutoffs.size()];
}

Workload::Steering Workload::steering(std::size_t voice, int step) const {
  static constexpr std::array<float, 8> wave{0, 0.5F, 1, 0.5F, 0, -0.5F, -1, -0.5F};
  const float swing = features.steered ? wave[(step / blocks_per_tick + voice) % wave.size()] : 0;
  return {volume * (1 + 0.3F * swing), voices[voice].pitch * (1 + 0.02F * swing)};
}

Workload make_workload(const Recipe& recipe) {
  constexpr std::size_t clips = 64;
  Workload workload{.speakers = recipe.speakers, .features = recipe.features};
  for (unsigned i = 0; i < clips; ++i) {
    const int clip_rate = i % 2 == 0 ? recipe.rates.first : recipe.rates.second;
    const int frames = recipe.features.one_shots ? clip_rate / 10 : 2 * clip_rate;
    workload.clips.push_back({test::noise(frames, i + 1), clip_rate});
  }
  std::mt19937 random{1};
  const auto between = [&](float least, float most) {
    return std::uniform_real_distribution{least, most}(random);
  };
  for (int i = 0; i < recipe.voices; ++i) {
    workload.voices.push_back(
        {.clip = i % clips,
         .pitch = between(recipe.pitches.first, recipe.pitches.second),
         .from = {between(-20, 20), between(-20, 20), between(-recipe.height, recipe.height)},
         .velocity = {between(-0.03F, 0.03F), between(-0.03F, 0.03F), 0}});
  }
  return workload;
}

ShotSchedule::ShotSchedule(const Workload& workload) {
  for (const Workload::Voice& voice : workload.voices) {
    const Workload::Clip& clip = workload.clips[voice.clip];
    const double seconds = static_cast<double>(clip.samples.size()) / clip.rate / voice.pitch;
    lengths_.push_back(seconds * rate / block);
    next_.push_back(lengths_.back() * static_cast<double>(next_.size()) /
                    static_cast<double>(workload.voices.size()));
  }
}

}  // namespace earshot::bench

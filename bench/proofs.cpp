#include "proofs.hpp"

#include <array>

#include "bench.hpp"

namespace earshot::bench {
namespace {

using test::Signal;

constexpr Vec3 ahead{0, 2, 0};

/// About half a second, from when the voices have settled.
Signal listen(const Entrant& entrant, const Workload& workload) {
  const auto contender = entrant.make(workload);
  (void)contender->run(60);
  (void)contender->run(90);
  return contender->recording;
}

/// Plays single voices on one entrant and one layout.
struct Probe {
  const Entrant& entrant;
  Speakers speakers;

  [[nodiscard]] Signal play(const Workload::Clip& clip, Features features, Vec3 at = ahead,
                            int channel = 0, Vec3 velocity = {}) const {
    return listen(entrant, {.clips = {clip},
                            .voices = {{.clip = 0, .pitch = 1, .from = at, .velocity = velocity}},
                            .volume = 0.5F,
                            .speakers = speakers,
                            .features = features,
                            .recorded_channel = channel});
  }
};

Workload::Clip tone(double hertz) { return {test::sine(hertz, 2, 44'100), 44'100}; }

/// The share of the signal's level that is a steady tone of this frequency.
double purity(test::View signal, double hertz) {
  return test::fit_tone(signal, hertz).level / std::numbers::sqrt2 / test::rms(signal);
}

/// Panning delays neither ear, and cannot tell ahead from above.
bool hears_head(const Probe& probe) {
  const Workload::Clip rumble{test::noise(16'000), 8000};
  const Signal near = probe.play(rumble, {}, {-2, 0, 0}, 0);
  const Signal far = probe.play(rumble, {}, {-2, 0, 0}, 1);
  const auto lag = test::locate(test::View{near}.subspan(100, 20'000), far, 0, 200) - 100;
  const Workload::Clip hiss{test::noise(88'200), 44'100};
  const Signal level = probe.play(hiss, {});
  const Signal above = probe.play(hiss, {}, {0, 0, 2});
  return lag > rate / 2000 && lag < rate / 1000 &&
         test::largest_difference(level, above) > test::rms(level);
}

bool hears_back_speaker(const Probe& probe) {
  const auto level = [&](int channel) {
    return test::rms(probe.play(tone(1000), {}, {-1, -2, 0}, channel));
  };
  return level(4) > 2 * level(0) && level(4) > level(6);
}

bool hears_filter(const Probe& probe) {
  const auto kept = [&](double hertz) {
    return test::rms(probe.play(tone(hertz), {.muffled = true})) /
           test::rms(probe.play(tone(hertz), {}));
  };
  return kept(100) > 0.8 && kept(10'000) < 0.25;
}

bool hears_doppler(const Probe& probe) {
  constexpr float metres_a_block = 0.03F;
  constexpr double shifted = 1000 / (1 - double{metres_a_block} * rate / block / 343);
  return purity(probe.play(tone(1000), {.doppler = true}, ahead, 0, {0, metres_a_block, 0}),
                shifted) > 0.8;
}

bool hears_steering(const Probe& probe) {
  const Signal steered = probe.play(tone(4000), {.steered = true});
  std::vector<double> levels;
  for (std::size_t i = 0; i + block <= steered.size(); i += block)
    levels.push_back(test::rms(test::View{steered}.subspan(i, block)));
  const auto [least, most] = std::ranges::minmax(levels);
  return most > 1.5 * least && purity(steered, 4000) < 0.6;
}

bool hears_reverb(const Probe& probe) {
  Workload::Clip burst{test::noise(4410), 44'100};
  burst.samples.resize(88'200);
  return test::rms(probe.play(burst, {.reverb = true})) > 1e-4 &&
         test::rms(probe.play(burst, {})) < 1e-6;
}

bool hears_one_shots(const Probe& probe) {
  const Workload::Clip shot{test::noise(4410), 44'100};
  return test::rms(probe.play(shot, {.one_shots = true})) > 0.95 * test::rms(probe.play(shot, {}));
}

struct Proof {
  bool Features::* feature;
  bool (*holds)(const Probe&);
  const char* name;
};
constexpr auto proofs =
    std::to_array<Proof>({{&Features::muffled, hears_filter, "filter"},
                          {&Features::doppler, hears_doppler, "Doppler shift"},
                          {&Features::steered, hears_steering, "steering"},
                          {&Features::reverb, hears_reverb, "reverb"},
                          {&Features::one_shots, hears_one_shots, "one-shots"}});

/// A feature that works alone could still be dropped in company.
bool changes_the_mix(const Entrant& entrant, const Recipe& recipe, bool Features::* feature) {
  Workload workload = make_workload(recipe);
  const Signal with = listen(entrant, workload);
  workload.features.*feature = false;
  return test::largest_difference(with, listen(entrant, workload)) > 0.1 * test::rms(with);
}

}  // namespace

void prove(const Entrant& entrant, const Recipe& recipe) {
  const Probe probe{entrant, recipe.speakers};
  const std::string lacks = "the output of " + entrant.name + " has no ";
  if (recipe.speakers == Speakers::headphones) require(hears_head(probe), lacks + "HRTF");
  if (recipe.speakers == Speakers::surround_7_1)
    require(hears_back_speaker(probe), lacks + "back speakers");
  for (const auto& [feature, holds, name] : proofs) {
    if (recipe.features.*feature)
      require(holds(probe) && changes_the_mix(entrant, recipe, feature), lacks + name);
  }
}

}  // namespace earshot::bench

#include "mixer/kernels/kernels.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "support/signal.hpp"

namespace earshot::test {
namespace {

float any_gain() { return static_cast<float>(*rc::gen::inRange(-1000, 1000)) / 1000; }

template <class T>
T any_below(T limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(0, limit));
}

/// The buffers are no larger than kernels are promised, so a sanitizer sees any overrun.
void check_mix(void (*Kernels::*entry)(const MixJob&), std::uint64_t longest_step) {
  MixJob job{.position = any_below(std::uint64_t{5} << fraction_bits),
             .steps = {*rc::gen::arbitrary<bool>() ? longest_step : any_below(longest_step)},
             .gain = StereoGain{any_gain(), any_gain()} * 0x1p-15F,
             .gain_step = StereoGain{any_gain(), any_gain()} * 0x1p-24F,
             .frames = 1 + any_below(300),
             .verbatim = entry == &Kernels::mix_verbatim};
  if (job.verbatim) job.steps.first = to_fixed(1);
  // A glide holds still within a vector, so this one is gentle enough for that not to show.
  if (!job.verbatim && job.steps.first > to_fixed(0.01) && *rc::gen::arbitrary<bool>())
    job.steps.change = -any_below<std::int64_t>(400);
  const bool is_single = *rc::gen::arbitrary<bool>();
  const std::size_t last = (job.position + (job.frames - 1) * job.steps.first) >> fraction_bits;
  std::vector<std::int16_t> samples;
  for (const float value : noise(2 + last + 4 + kernel_overrun, any_below(1000U))) {
    samples.push_back(static_cast<std::int16_t>(std::clamp(value * 80'000, -32'767.0F, 32'767.0F)));
  }
  job.samples = &samples[2];

  const auto run = [&](const Kernels& kernels) {
    Signal left = noise(job.frames + kernel_overrun);
    Signal right = left;
    job.out = {left.data(), is_single ? nullptr : right.data()};
    (kernels.*entry)(job);
    if (is_single) left.resize(job.frames);
    return interleave({left, right});
  };
  const Signal expected = run(scalar_kernels());
  for (const Kernels& kernels : vector_kernels()) {
    RC_LOG() << kernels.name << '\n';
    RC_ASSERT(largest_difference(run(kernels), expected) < 4e-5);
  }
}

RC_GTEST_PROP(Kernels, EveryTargetMixesLikeTheScalarVersionAtAnyStep, ()) {
  check_mix(&Kernels::mix_any_step, std::uint64_t{100} << fraction_bits);
}

RC_GTEST_PROP(Kernels, EveryTargetMixesLikeTheScalarVersionAtShortSteps, ()) {
  check_mix(&Kernels::mix_short_step, Kernels::longest_short_step);
}

RC_GTEST_PROP(Kernels, EveryTargetMixesLikeTheScalarVersionVerbatim, ()) {
  check_mix(&Kernels::mix_verbatim, to_fixed(1));
}

/// Each target's `run(kernels)` must give the samples that the scalar version does.
template <class Run>
void expect_like_scalar(double tolerance, const Run& run) {
  const Signal expected = run(scalar_kernels());
  RC_ASSERT(peak(expected) > 0.01);
  for (const Kernels& kernels : vector_kernels()) {
    RC_LOG() << kernels.name << '\n';
    RC_ASSERT(largest_difference(run(kernels), expected) < tolerance);
  }
}

RC_GTEST_PROP(Kernels, EveryTargetFiltersLikeTheScalarVersion, ()) {
  const int count = any_below(400);
  const Signal taps = noise(1 + any_below(90U), 2);
  const Signal in = noise(count + taps.size() + kernel_overrun, 3);
  expect_like_scalar(4e-6, [&](const Kernels& kernels) {
    Signal out = noise(count + kernel_overrun);
    kernels.add_filtered(in.data(), taps, out.data(), count);
    return out;
  });
}

int any_frames() { return wide * (1 + any_below(16)); }

RC_GTEST_PROP(Kernels, EveryTargetScalesAndMeasuresLikeTheScalarVersion, ()) {
  const Signal in = noise(any_frames(), any_below(1000U));
  const auto frames = static_cast<int>(in.size());
  const std::array gains{any_gain(), any_gain(), any_gain(), any_gain()};
  expect_like_scalar(2e-5, [&](const Kernels& kernels) {
    Signal out = noise(2 * in.size());
    kernels.add_scaled(in.data(),
                       std::array{Destination{out.data(), gains[0], gains[1]},
                                  Destination{&out[frames], gains[2], gains[3]}},
                       frames);
    const Level level = kernels.measure(in.data(), frames);
    out.insert(out.end(), {level.peak, level.energy / 10});
    return out;
  });
}

RC_GTEST_PROP(Kernels, EveryTargetRunsRecursiveFiltersLikeTheScalarVersion, ()) {
  const std::size_t frames = any_frames();
  const auto any_setting = [] {
    return FilterSetting{2.01F + 2 * any_gain(), 1.2F + any_gain(), any_gain(), any_gain(),
                         any_gain()};
  };
  std::vector<FilterJob> setup(1 + any_below(wide));
  for (FilterJob& job : setup)
    job = {nullptr, any_setting(), any_setting(), {any_gain(), any_gain()}};
  expect_like_scalar(5e-5, [&](const Kernels& kernels) {
    Signal samples = noise(setup.size() * frames);
    std::vector<FilterJob> jobs = setup;
    for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i].samples = &samples[i * frames];
    kernels.filter(jobs, static_cast<int>(frames));
    for (const FilterJob& job : jobs)
      samples.insert(samples.end(), {job.state.band, job.state.low});
    return samples;
  });
}

RC_GTEST_PROP(Kernels, EveryTargetWeightsLikeTheScalarVersion, ()) {
  const std::size_t frames = any_frames();
  std::vector<WeightedSignal> signals(1 + any_below(wide));
  const Signal samples = noise(signals.size() * frames);
  std::vector<const WeightedSignal*> list;
  for (WeightedSignal& signal : signals) {
    signal.samples = &samples[list.size() * frames];
    std::ranges::copy(noise(wide, any_below(1000U)), signal.from.begin());
    std::ranges::copy(noise(wide, any_below(1000U)), signal.to.begin());
    list.push_back(&signal);
  }
  expect_like_scalar(3e-5, [&](const Kernels& kernels) {
    Signal out = noise(frames * wide);
    kernels.add_weighted(list, out.data(), static_cast<int>(frames));
    return out;
  });
}

RC_GTEST_PROP(Kernels, EveryTargetFiltersWideFramesLikeTheScalarVersion, ()) {
  const std::size_t frames = wide * (1 + any_below(3UL));
  const std::size_t taps = 1 + any_below(40U);
  expect_like_scalar(2e-5, [&](const Kernels& kernels) {
    Signal out = noise(frames);
    kernels.add_filtered_wide(noise((frames + taps - 1) * wide, 2).data(), noise(taps * wide, 3),
                              out.data(), static_cast<int>(frames));
    return out;
  });
  expect_like_scalar(2e-5, [&](const Kernels& kernels) {
    Signal out = noise(frames * wide);
    kernels.add_decimated_wide(noise((2 * frames + taps - 2) * wide, 2).data(), noise(taps, 3),
                               out.data(), static_cast<int>(frames));
    return out;
  });
}

TEST(Kernels, AGlidingStepFollowsItsCurveOnEveryTarget) {
  std::vector<std::int16_t> ramp(1024);
  std::iota(ramp.begin(), ramp.end(), std::int16_t{-2});
  for (const Kernels& kernels : vector_kernels()) {
    for (const double first_step : {0.5, 2.5}) {
      Signal out(256 + kernel_overrun);
      kernels.mix({.samples = &ramp[2],
                   .steps = {to_fixed(first_step), static_cast<std::int64_t>(to_fixed(0.001))},
                   .gain = {1, 0},
                   .out = {out.data()},
                   .frames = 256});
      for (int i = 0; i < 256; ++i)
        ASSERT_NEAR(out[i], i * first_step + i * (i - 1) * 0.0005, 0.04) << kernels.name << i;
    }
  }
}

TEST(Kernels, EachTargetIsADifferentBuildAndTheBestIsAVectorOne) {
  std::set<std::string_view> names;
  for (const Kernels& kernels : vector_kernels())
    EXPECT_TRUE(names.insert(kernels.name).second) << kernels.name;
  EXPECT_NE(best_kernels().name, "scalar");
}

}  // namespace
}  // namespace earshot::test

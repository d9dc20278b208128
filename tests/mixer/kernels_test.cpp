#include "mixer/kernels/kernels.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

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
             .step = *rc::gen::arbitrary<bool>() ? longest_step : any_below(longest_step),
             .gain = StereoGain{any_gain(), any_gain()} * 0x1p-15F,
             .gain_step = StereoGain{any_gain(), any_gain()} * 0x1p-24F,
             .frames = 1 + any_below(300),
             .verbatim = entry == &Kernels::mix_verbatim};
  if (job.verbatim) job.step = to_fixed(1);
  const std::size_t last = (job.position + (job.frames - 1) * job.step) >> fraction_bits;
  std::vector<std::int16_t> samples;
  for (const float value : noise(2 + last + 4 + kernel_overrun, any_below(1000U))) {
    samples.push_back(static_cast<std::int16_t>(std::clamp(value * 80'000, -32'767.0F, 32'767.0F)));
  }
  job.samples = &samples[2];

  const auto run = [&](const Kernels& kernels) {
    Signal left = noise(job.frames + kernel_overrun);
    Signal right = left;
    job.out = {left.data(), right.data()};
    (kernels.*entry)(job);
    return interleave({left, right});
  };
  const Signal expected = run(scalar_kernels());
  for (const Kernels& kernels : vector_kernels()) {
    RC_LOG() << kernels.name << '\n';
    RC_ASSERT(largest_difference(run(kernels), expected) < 2e-5);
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

RC_GTEST_PROP(Kernels, EveryTargetFiltersLikeTheScalarVersion, ()) {
  const int count = any_below(400);
  const Signal taps = noise(1 + any_below(90U), 2);
  const Signal in = noise(count + taps.size() + kernel_overrun, 3);
  const auto run = [&](const Kernels& kernels) {
    Signal out = noise(count + kernel_overrun);
    kernels.add_filtered(in.data(), taps, out.data(), count);
    return out;
  };
  for (const Kernels& kernels : vector_kernels()) {
    RC_LOG() << kernels.name << '\n';
    RC_ASSERT(largest_difference(run(kernels), run(scalar_kernels())) < 4e-6);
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

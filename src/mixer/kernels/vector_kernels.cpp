// Highway compiles this file once for each instruction set.

// The kernels keep vectors in structs, which targets with a run-time vector size forbid.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixer/kernels/vector_kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "mixer/kernels/filters_inl.hpp"
#include "mixer/kernels/resampling_inl.hpp"
#include "mixer/kernels/sums_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace earshot::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

Kernels target_kernels() { return scalar_kernels(); }

#else

Kernels target_kernels() {
  return {.name = hwy::TargetName(HWY_TARGET),
          .mix_any_step = resample<Transposer>,
          .mix_short_step = resample<Permuter>,
          .short_step_is_faster = lanes >= 16,
          .mix_verbatim = mix_verbatim,
          .add_filtered = add_filtered,
          .add_scaled = add_scaled,
          .measure = measure,
          .filter = filter,
          .add_weighted = add_weighted,
          .add_decimated_wide = add_decimated_wide,
          .add_filtered_wide = add_filtered_wide};
}

#endif

}  // namespace
}  // namespace earshot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earshot {

HWY_EXPORT(target_kernels);

std::vector<Kernels> vector_kernels() {
  std::vector<Kernels> found;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    // A chooser of our own leaves Highway's global one, which the host may be using, alone.
    hwy::ChosenTarget chosen;
    chosen.Update(target);
    const bool only_one = std::size(HWY_DISPATCH_TABLE(target_kernels)) == 1;
    found.push_back(HWY_DISPATCH_TABLE(target_kernels)[only_one ? 0 : chosen.GetIndex()]());
  }
  return found;
}

const Kernels& best_kernels() {
  static const Kernels best = vector_kernels().front();
  return best;
}

}  // namespace earshot
#endif

// Preloading this holds another program's kernels to AVX2.

#include <hwy/targets.h>

namespace {

[[gnu::constructor]] void hold_to_avx2() { hwy::DisableTargets(HWY_AVX2 - 1); }

}  // namespace

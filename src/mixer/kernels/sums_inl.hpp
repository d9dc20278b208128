// The kernels that scale, add and measure. vector_kernels.cpp includes this once for each
// instruction set.

#if defined(EARSHOT_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EARSHOT_SUMS_INL
#undef EARSHOT_SUMS_INL
#else
#define EARSHOT_SUMS_INL
#endif

#include "mixer/kernels/vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace earshot::HWY_NAMESPACE {
#if HWY_TARGET != HWY_SCALAR

inline void add_scaled(const float* in, std::span<const Destination> destinations, int frames) {
  const float per_frame = 1 / static_cast<float>(frames);
  for (const auto [out, from, to] : destinations) {
    GainRamp gain{from, (to - from) * per_frame};
    HWY_UNROLL(4)
    for (int i = 0; i < frames; i += lanes) add_to(out + i, hn::LoadU(floats, in + i), gain.next());
  }
}

inline Level measure(const float* in, int frames) {
  Floats peaks = hn::Zero(floats);
  Floats energies = hn::Zero(floats);
  for (int i = 0; i < frames; i += lanes) {
    const Floats samples = hn::LoadU(floats, in + i);
    peaks = hn::Max(peaks, hn::Abs(samples));
    energies = hn::MulAdd(samples, samples, energies);
  }
  return {hn::GetLane(hn::MaxOfLanes(floats, peaks)),
          hn::GetLane(hn::SumOfLanes(floats, energies))};
}

/// Several signals share each load and store of the output, and their weights stay in registers.
template <int Count>
HWY_INLINE void add_weighted_in_groups(std::span<const WeightedSignal* const> signals, float* out,
                                       int frames) {
  const Floats per_frame = hn::Set(floats, 1 / static_cast<float>(frames));
  for (; signals.size() >= Count; signals = signals.subspan(Count)) {
    for (int lane = 0; lane < wide; lane += lanes) {
      Floats weights[Count], steps[Count];
      const float* samples[Count];
      HWY_UNROLL(8)
      for (int i = 0; i < Count; ++i) {
        samples[i] = signals[i]->samples;
        weights[i] = hn::LoadU(floats, &signals[i]->from[lane]);
        steps[i] =
            hn::Mul(hn::Sub(hn::LoadU(floats, &signals[i]->to[lane]), weights[i]), per_frame);
      }
      float* at = out + lane;
      for (std::ptrdiff_t frame = 0; frame < frames; ++frame, at += wide) {
        Floats sum = hn::LoadU(floats, at);
        HWY_UNROLL(8)
        for (int i = 0; i < Count; ++i) {
          sum = hn::MulAdd(hn::Set(floats, samples[i][frame]), weights[i], sum);
          weights[i] = hn::Add(weights[i], steps[i]);
        }
        hn::StoreU(sum, floats, at);
      }
    }
  }
  if constexpr (Count > 1) add_weighted_in_groups<Count / 2>(signals, out, frames);
}

inline void add_weighted(std::span<const WeightedSignal* const> signals, float* out, int frames) {
  add_weighted_in_groups<lanes == wide ? 8 : 4>(signals, out, frames);
}

#endif
}  // namespace earshot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

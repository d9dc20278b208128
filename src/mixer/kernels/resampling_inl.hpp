// The kernels that play stored samples. vector_kernels.cpp includes this once for each instruction
// set.

#if defined(EARSHOT_RESAMPLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EARSHOT_RESAMPLING_INL
#undef EARSHOT_RESAMPLING_INL
#else
#define EARSHOT_RESAMPLING_INL
#endif

#include <hwy/cache_control.h>

#include "mixer/kernels/interpolator.hpp"
#include "mixer/kernels/vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace earshot::HWY_NAMESPACE {
#if HWY_TARGET != HWY_SCALAR

/// The six taps of each output frame, two to a 32-bit lane, and its place between the middle two.
struct Taps {
  Ints first, middle, last;
  Floats z;
};

/// Walks through a job's positions, a vector at a time. The step is constant within a vector.
class Walk {
 protected:
  /// `lane_offsets_` has `fraction_bits - dropped_bits` bits of fraction.
  Walk(const MixJob& job, int dropped_bits)
      : samples_{job.samples - interpolator::taps_before},
        position_{job.position},
        step_{job.steps.first + job.steps.change * (lanes - 1) / 2},
        step_change_{job.steps.change * lanes},
        lane_offsets_{times_lane(step_ >> dropped_bits)},
        lane_changes_{times_lane(step_change_ >> dropped_bits)} {}

  HWY_INLINE void advance() {
    position_ += step_ * lanes;
    step_ += step_change_;
    lane_offsets_ = hn::Add(lane_offsets_, lane_changes_);
  }

  const std::int16_t* samples_;
  std::uint64_t position_, step_;
  std::int64_t step_change_;
  Unsigneds lane_offsets_, lane_changes_;

 private:
  static HWY_INLINE Unsigneds times_lane(std::uint64_t value) {
    return hn::Mul(hn::Iota(unsigneds, 0), hn::Set(unsigneds, static_cast<std::uint32_t>(value)));
  }
};

/// Loads each frame's taps by itself and transposes them. Works at any step.
class Transposer : Walk {
 public:
  explicit Transposer(const MixJob& job) : Walk{job, 0} {}

  [[nodiscard]] HWY_INLINE Taps next(int frames = lanes) {
    const auto address = [&](int frame) HWY_ATTR {
      return samples_ + ((position_ + std::min(frame, frames - 1) * step_) >> fraction_bits);
    };
    Ints a = hn::BitCast(ints, load_blocks(shorts, 0, address));
    Ints b = hn::BitCast(ints, load_blocks(shorts, 1, address));
    Ints c = hn::BitCast(ints, load_blocks(shorts, 2, address));
    Ints d = hn::BitCast(ints, load_blocks(shorts, 3, address));
    transpose(ints, a, b, c, d);
    // Offset by a half, the fraction read as a signed number is z.
    const Unsigneds phase = hn::Add(
        lane_offsets_, hn::Set(unsigneds, static_cast<std::uint32_t>(position_) ^ 0x80000000U));
    advance();
    return {a, b, c,
            hn::Mul(hn::ConvertTo(floats, hn::BitCast(ints, phase)), hn::Set(floats, 0x1p-32F))};
  }
};

/// Picks all frames' taps out of shared loads, which wins on wide vectors.
class Permuter : Walk {
 public:
  explicit Permuter(const MixJob& job) : Walk{job, whole_bits} {}

  [[nodiscard]] HWY_INLINE Taps next(int /*frames*/ = lanes) {
    constexpr std::uint32_t one = 1U << (fraction_bits - whole_bits);
    const Unsigneds offset = hn::Add(
        lane_offsets_, hn::Set(unsigneds, static_cast<std::uint32_t>(position_) >> whole_bits));
    const auto pair =
        hn::IndicesFromVec(ints, hn::ShiftRight<fraction_bits - whole_bits + 1>(offset));
    const auto is_odd = hn::RebindMask(ints, hn::TestBit(offset, hn::Set(unsigneds, one)));
    const Ints fraction = hn::BitCast(ints, hn::And(offset, hn::Set(unsigneds, one - 1)));
    const std::int16_t* const at = samples_ + (position_ >> fraction_bits);
    advance();
    return {pick(at, pair, is_odd), pick(at + 2, pair, is_odd), pick(at + 4, pair, is_odd),
            hn::MulAdd(hn::ConvertTo(floats, fraction), hn::Set(floats, 1.0F / one),
                       hn::Set(floats, -0.5F))};
  }

 private:
  static constexpr int whole_bits = 5;  // A vector's frames lie within 32 samples.

  template <class Indices, class Mask>
  [[nodiscard]] static HWY_INLINE Ints pick(const std::int16_t* at, Indices pair, Mask is_odd) {
    const Ints even = hn::BitCast(ints, hn::LoadU(shorts, at));
    const Ints odd = hn::BitCast(ints, hn::LoadU(shorts, at + 1));
    return hn::IfThenElse(is_odd, hn::TableLookupLanes(odd, pair),
                          hn::TableLookupLanes(even, pair));
  }
};

// One integer multiply-add widens a mirrored pair of taps and takes its sum or difference. Its
// weight is free, so it carries one coefficient of a row, and each row then costs two float
// multiply-adds instead of three.
inline constexpr std::array<int, 6> free_pair_of_row{0, 0, 1, 2, 2, 1};
inline constexpr double weight_scale = 32000 / interpolator::rows[0][0];

constexpr int weight(int parity, int pair) {
  int row = parity;
  while (free_pair_of_row[row] != pair) row += 2;
  const double exact = interpolator::rows[row][pair] * weight_scale;
  return static_cast<int>(exact + (exact < 0 ? -0.5 : 0.5));
}

template <int Low, int High>
HWY_INLINE Floats weigh_pair(Shorts pair) {
  constexpr std::uint32_t both = (Low & 0xffffU) | (High & 0xffffU) << 16;
  Ints odd = hn::Zero(ints);
  const Ints even = hn::ReorderWidenMulAccumulate(
      ints, pair, hn::BitCast(shorts, hn::Set(unsigneds, both)), hn::Zero(ints), odd);
  return hn::ConvertTo(floats, hn::RearrangeToOddPlusEven(even, odd));
}

template <int Row, int Pair>
HWY_INLINE Floats add_pair(const std::array<Floats, 3>& pairs, Floats sum) {
  constexpr auto factor =
      static_cast<float>(interpolator::rows[Row][Pair] * weight_scale / weight(Row % 2, Pair));
  return hn::MulAdd(pairs[Pair], hn::Set(floats, factor), sum);
}

template <int Row>
HWY_INLINE Floats row(const std::array<Floats, 3>& pairs) {
  constexpr int free = free_pair_of_row[Row];
  return add_pair<Row, (free + 2) % 3>(pairs, add_pair<Row, (free + 1) % 3>(pairs, pairs[free]));
}

/// The interpolator's output, times `weight_scale`.
HWY_INLINE Floats interpolate(const Taps& taps) {
  const Floats z = taps.z;
  const Shorts first = hn::BitCast(shorts, taps.first);
  const Shorts last = hn::BitCast(shorts, taps.last);
  const Shorts inner = hn::BitCast(shorts, taps.middle);  // Taps 2 and 3.
  const Shorts between = hn::OddEven(first, last);        // Taps 4 and 1.
  const Shorts outer = hn::OddEven(last, first);          // Taps 0 and 5.
  const std::array sums{weigh_pair<weight(0, 0), weight(0, 0)>(inner),
                        weigh_pair<weight(0, 1), weight(0, 1)>(between),
                        weigh_pair<weight(0, 2), weight(0, 2)>(outer)};
  const std::array differences{weigh_pair<-weight(1, 0), weight(1, 0)>(inner),
                               weigh_pair<weight(1, 1), -weight(1, 1)>(between),
                               weigh_pair<-weight(1, 2), weight(1, 2)>(outer)};
  // Estrin's scheme: its dependency chain is shorter than Horner's.
  const Floats z2 = hn::Mul(z, z);
  const Floats low = hn::MulAdd(row<1>(differences), z, row<0>(sums));
  const Floats middle = hn::MulAdd(row<3>(differences), z, row<2>(sums));
  const Floats high = hn::MulAdd(row<5>(differences), z, row<4>(sums));
  return hn::MulAdd(hn::MulAdd(high, z2, middle), z2, low);
}

/// Adds values to both of a job's outputs. They are multiplied by `unscale` as well as the gains.
class PairSink {
 public:
  PairSink(const MixJob& job, float unscale)
      : left_{job.gain.left * unscale, job.gain_step.left * unscale},
        right_{job.gain.right * unscale, job.gain_step.right * unscale},
        out_{job.out} {}

  HWY_INLINE void put(Floats values) {
    add_to(out_.left, values, left_.next());
    add_to(out_.right, values, right_.next());
    out_ = {out_.left + lanes, out_.right + lanes};
  }

 private:
  GainRamp left_, right_;
  StereoSpan out_;
};

/// Stores values in a job's one output.
class SingleSink {
 public:
  SingleSink(const MixJob& job, float unscale)
      : gain_{job.gain.left * unscale, job.gain_step.left * unscale}, out_{job.out.left} {}

  HWY_INLINE void put(Floats values) {
    hn::StoreU(hn::Mul(values, gain_.next()), floats, out_);
    out_ += lanes;
  }

 private:
  GainRamp gain_;
  float* out_;
};

/// Prefetches the next job's samples, a little for each vector.
class Prefetcher {
 public:
  Prefetcher(const MixJob& job, std::size_t stride)
      : at_{reinterpret_cast<std::uintptr_t>(job.prefetch != nullptr ? job.prefetch : job.samples)},
        stride_{stride} {}

  HWY_INLINE void next() {
    // It may run past the buffer, as a pointer may not.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    hwy::Prefetch(reinterpret_cast<const char*>(at_));
    at_ += stride_;
  }

 private:
  std::uintptr_t at_;
  std::size_t stride_;
};

template <class Fetcher, class Sink>
HWY_INLINE void resample_into(const MixJob& job) {
  Fetcher fetcher{job};
  Sink sink{job, static_cast<float>(1 / weight_scale)};
  // A little over what a vector of frames takes at the usual steps, which are up to 2.
  Prefetcher prefetcher{job, lanes * sizeof(std::int16_t) * 9 / 4};
  int left = job.frames;
  if (left >= lanes) {
    // Fetching one vector ahead hides the latency of the loads and shuffles.
    Taps taps = fetcher.next();
    for (left -= lanes; left >= lanes; left -= lanes) {
      prefetcher.next();
      const Floats values = interpolate(taps);
      taps = fetcher.next();
      sink.put(values);
    }
    sink.put(interpolate(taps));
  }
  if (left > 0)
    sink.put(hn::IfThenElseZero(hn::FirstN(floats, left), interpolate(fetcher.next(left))));
}

template <class Fetcher>
void resample(const MixJob& job) {
  if (job.out.right != nullptr) return resample_into<Fetcher, PairSink>(job);
  resample_into<Fetcher, SingleSink>(job);
}

template <class Sink>
HWY_INLINE void mix_verbatim_into(const MixJob& job) {
  Sink sink{job, 1};
  Prefetcher prefetcher{job, lanes * sizeof(std::int16_t)};
  const auto load = [samples = job.samples](int frame) HWY_ATTR {
    const hn::Rebind<std::int16_t, decltype(floats)> narrow;
    return hn::ConvertTo(floats, hn::PromoteTo(ints, hn::LoadU(narrow, samples + frame)));
  };
  const int frames = job.frames;
  int frame = 0;
  for (; frame + lanes <= frames; frame += lanes) {
    prefetcher.next();
    sink.put(load(frame));
  }
  if (frame < frames) sink.put(hn::IfThenElseZero(hn::FirstN(floats, frames - frame), load(frame)));
}

inline void mix_verbatim(const MixJob& job) {
  if (job.out.right != nullptr) return mix_verbatim_into<PairSink>(job);
  mix_verbatim_into<SingleSink>(job);
}

#endif
}  // namespace earshot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Highway compiles this file once for each instruction set.

// The kernels keep vectors in structs, which targets with a run-time vector size forbid.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixer/kernels/vector_kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>

#include "mixer/kernels/interpolator.hpp"
#include "mixer/kernels/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace earshot::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

Kernels target_kernels() { return scalar_kernels(); }

#else

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr hn::RebindToUnsigned<decltype(floats)> unsigneds;
constexpr hn::Repartition<std::int16_t, decltype(floats)> shorts;
constexpr hn::Repartition<std::int64_t, decltype(floats)> longs;
constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Shorts = hn::Vec<decltype(shorts)>;

/// The six taps of each output frame, two to a 32-bit lane.
struct Taps {
  Ints first, middle, last;
};

/// Loads each frame's taps by itself and transposes them. Works at any step.
class Transposer {
 public:
  explicit Transposer(const MixJob& job)
      : samples_{job.samples - interpolator::taps_before}, step_{job.step} {}

  [[nodiscard]] HWY_INLINE Taps fetch(std::uint64_t position, int frames = lanes) const {
    const Ints a = hn::BitCast(ints, load(shorts, position, 0, frames));
    const Ints b = hn::BitCast(ints, load(shorts, position, 1, frames));
    const Ints c = hn::BitCast(ints, load(shorts, position, 2, frames));
    const Ints d = hn::BitCast(ints, load(shorts, position, 3, frames));
    const auto low_ab = hn::BitCast(longs, hn::InterleaveLower(ints, a, b));
    const auto low_cd = hn::BitCast(longs, hn::InterleaveLower(ints, c, d));
    const auto high_ab = hn::BitCast(longs, hn::InterleaveUpper(ints, a, b));
    const auto high_cd = hn::BitCast(longs, hn::InterleaveUpper(ints, c, d));
    return {hn::BitCast(ints, hn::InterleaveLower(longs, low_ab, low_cd)),
            hn::BitCast(ints, hn::InterleaveUpper(longs, low_ab, low_cd)),
            hn::BitCast(ints, hn::InterleaveLower(longs, high_ab, high_cd))};
  }

 private:
  /// Fills each 128-bit block with one frame's taps: those of `frame`, `frame + 4` and so on.
  template <class Tag>
  [[nodiscard]] HWY_INLINE hn::Vec<Tag> load(Tag tag, std::uint64_t position, int frame,
                                             int frames) const {
    constexpr int width = static_cast<int>(hn::MaxLanes(Tag{}));
    if constexpr (width == 8) {
      return hn::LoadU(
          tag, samples_ + ((position + std::min(frame, frames - 1) * step_) >> fraction_bits));
    } else {
      const hn::Half<Tag> half;
      return hn::Combine(tag, load(half, position, frame + width / 4, frames),
                         load(half, position, frame, frames));
    }
  }

  const std::int16_t* samples_;
  std::uint64_t step_;
};

/// Picks all frames' taps out of shared loads, which wins on wide vectors.
class Permuter {
 public:
  explicit Permuter(const MixJob& job)
      : samples_{job.samples - interpolator::taps_before}, step_{job.step} {
    HWY_ALIGN std::array<std::uint32_t, lanes> whole{};
    HWY_ALIGN std::array<std::uint32_t, lanes> fraction{};
    for (int lane = 0; lane < lanes; ++lane) {
      whole[lane] = static_cast<std::uint32_t>(lane * step_ >> fraction_bits);
      fraction[lane] = static_cast<std::uint32_t>(lane * step_);
    }
    whole_ = hn::Load(unsigneds, whole.data());
    room_ = hn::Not(hn::Load(unsigneds, fraction.data()));
  }

  [[nodiscard]] HWY_INLINE Taps fetch(std::uint64_t position, int /*frames*/ = lanes) const {
    const auto carries = hn::Gt(hn::Set(unsigneds, static_cast<std::uint32_t>(position)), room_);
    const auto offset = hn::Sub(whole_, hn::VecFromMask(unsigneds, carries));
    const auto pair = hn::IndicesFromVec(ints, hn::ShiftRight<1>(offset));
    const auto is_odd = hn::RebindMask(ints, hn::TestBit(offset, hn::Set(unsigneds, 1U)));
    const std::int16_t* const at = samples_ + (position >> fraction_bits);
    return {pick(at, pair, is_odd), pick(at + 2, pair, is_odd), pick(at + 4, pair, is_odd)};
  }

 private:
  template <class Indices, class Mask>
  [[nodiscard]] static HWY_INLINE Ints pick(const std::int16_t* at, Indices pair, Mask is_odd) {
    const Ints even = hn::BitCast(ints, hn::LoadU(shorts, at));
    const Ints odd = hn::BitCast(ints, hn::LoadU(shorts, at + 1));
    return hn::IfThenElse(is_odd, hn::TableLookupLanes(odd, pair),
                          hn::TableLookupLanes(even, pair));
  }

  const std::int16_t* samples_;
  std::uint64_t step_;
  hn::Vec<decltype(unsigneds)> whole_, room_;  // A lane's offset, and its fraction's room to carry.
};

// One integer multiply-add widens a mirrored pair of taps and takes its sum or difference. Its
// weight is free, so it carries one coefficient of a row, and each row then costs two float
// multiply-adds instead of three.
constexpr std::array<int, 6> free_pair_of_row{0, 0, 1, 2, 2, 1};
constexpr double weight_scale = 32000 / interpolator::rows[0][0];

constexpr int weight(int parity, int pair) {
  int row = parity;
  while (free_pair_of_row[row] != pair) row += 2;
  const double exact = interpolator::rows[row][pair] * weight_scale;
  return static_cast<int>(exact + (exact < 0 ? -0.5 : 0.5));
}

template <int Low, int High>
HWY_INLINE Floats update_rank(Shorts pair) {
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
HWY_INLINE Floats interpolate(const Taps& taps, Floats z) {
  const Shorts first = hn::BitCast(shorts, taps.first);
  const Shorts last = hn::BitCast(shorts, taps.last);
  const Shorts inner = hn::BitCast(shorts, taps.middle);  // Taps 2 and 3.
  const Shorts between = hn::OddEven(first, last);        // Taps 4 and 1.
  const Shorts outer = hn::OddEven(last, first);          // Taps 0 and 5.
  const std::array sums{update_rank<weight(0, 0), weight(0, 0)>(inner),
                        update_rank<weight(0, 1), weight(0, 1)>(between),
                        update_rank<weight(0, 2), weight(0, 2)>(outer)};
  const std::array differences{update_rank<-weight(1, 0), weight(1, 0)>(inner),
                               update_rank<weight(1, 1), -weight(1, 1)>(between),
                               update_rank<-weight(1, 2), weight(1, 2)>(outer)};
  // Estrin's scheme: its dependency chain is shorter than Horner's.
  const Floats z2 = hn::Mul(z, z);
  const Floats low = hn::MulAdd(row<1>(differences), z, row<0>(sums));
  const Floats middle = hn::MulAdd(row<3>(differences), z, row<2>(sums));
  const Floats high = hn::MulAdd(row<5>(differences), z, row<4>(sums));
  return hn::MulAdd(hn::MulAdd(high, z2, middle), z2, low);
}

/// Steps through a job's phases and gains, a vector at a time.
class Cursor {
 public:
  /// Values are multiplied by `unscale` as well as by the gains.
  Cursor(const MixJob& job, float unscale) : out_{job.out} {
    const auto step = static_cast<std::uint32_t>(job.step);
    // Offset by a half, the fraction read as a signed number is z.
    const std::uint32_t phase = static_cast<std::uint32_t>(job.position) ^ 0x80000000U;
    phase_ = hn::Add(hn::Set(unsigneds, phase),
                     hn::Mul(hn::Iota(unsigneds, 0), hn::Set(unsigneds, step)));
    phase_step_ = hn::Set(unsigneds, step * lanes);

    const StereoGain gain = job.gain * unscale;
    const StereoGain gain_step = job.gain_step * unscale;
    const Floats lane = hn::Iota(floats, 0);
    left_ = hn::MulAdd(lane, hn::Set(floats, gain_step.left), hn::Set(floats, gain.left));
    right_ = hn::MulAdd(lane, hn::Set(floats, gain_step.right), hn::Set(floats, gain.right));
    left_step_ = hn::Set(floats, gain_step.left * lanes);
    right_step_ = hn::Set(floats, gain_step.right * lanes);
  }

  [[nodiscard]] HWY_INLINE Floats z() const {
    return hn::Mul(hn::ConvertTo(floats, hn::BitCast(ints, phase_)), hn::Set(floats, 0x1p-32F));
  }

  HWY_INLINE void add(Floats value) {
    hn::StoreU(hn::MulAdd(value, left_, hn::LoadU(floats, out_.left)), floats, out_.left);
    hn::StoreU(hn::MulAdd(value, right_, hn::LoadU(floats, out_.right)), floats, out_.right);
    out_ = out_.from(lanes);
    phase_ = hn::Add(phase_, phase_step_);
    left_ = hn::Add(left_, left_step_);
    right_ = hn::Add(right_, right_step_);
  }

 private:
  hn::Vec<decltype(unsigneds)> phase_, phase_step_;
  Floats left_, right_, left_step_, right_step_;
  StereoSpan out_;
};

/// In bytes: a little over what a vector of frames takes at the usual steps, which are up to 2.
constexpr std::size_t prefetch_stride = lanes * sizeof(std::int16_t) * 9 / 4;

template <class Fetcher>
void mix(const MixJob& job) {
  const Fetcher fetcher{job};
  Cursor cursor{job, static_cast<float>(1 / weight_scale)};
  const std::uint64_t stride = job.step * lanes;
  std::uint64_t position = job.position;
  int left = job.frames;
  auto prefetch =
      reinterpret_cast<std::uintptr_t>(job.prefetch != nullptr ? job.prefetch : job.samples);
  if (left >= lanes) {
    // Fetching one vector ahead hides the latency of the loads and shuffles.
    Taps taps = fetcher.fetch(position);
    for (left -= lanes, position += stride; left >= lanes; left -= lanes, position += stride) {
      // It may run past the buffer, as a pointer may not.
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      hwy::Prefetch(reinterpret_cast<const char*>(prefetch));
      prefetch += prefetch_stride;
      const Floats value = interpolate(taps, cursor.z());
      taps = fetcher.fetch(position);
      cursor.add(value);
    }
    cursor.add(interpolate(taps, cursor.z()));
  }
  if (left > 0) {
    const Floats value = interpolate(fetcher.fetch(position, left), cursor.z());
    cursor.add(hn::IfThenElseZero(hn::FirstN(floats, left), value));
  }
}

void mix_verbatim(const MixJob& job) {
  Cursor cursor{job, 1};
  const auto load = [&](int frame) HWY_ATTR {
    const hn::Rebind<std::int16_t, decltype(floats)> narrow;
    return hn::ConvertTo(floats, hn::PromoteTo(ints, hn::LoadU(narrow, job.samples + frame)));
  };
  const auto prefetch =
      reinterpret_cast<std::uintptr_t>(job.prefetch != nullptr ? job.prefetch : job.samples);
  int frame = 0;
  for (; frame + lanes <= job.frames; frame += lanes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    hwy::Prefetch(reinterpret_cast<const char*>(prefetch + frame * sizeof(std::int16_t)));
    cursor.add(load(frame));
  }
  if (frame < job.frames)
    cursor.add(hn::IfThenElseZero(hn::FirstN(floats, job.frames - frame), load(frame)));
}

template <int Vectors>
HWY_INLINE void add_filtered_vectors(const float* in, std::span<const float> taps, float* out,
                                     int count) {
  // std::array's constructor is compiled for the baseline, and on Arm cannot inline a vector's.
  Floats sums[Vectors];
  for (Floats& sum : sums) sum = hn::Zero(floats);
  for (const float tap : taps) {
    HWY_UNROLL(8)
    for (std::ptrdiff_t v = 0; v < Vectors; ++v) {
      sums[v] = hn::MulAdd(hn::LoadU(floats, in + v * lanes), hn::Set(floats, tap), sums[v]);
    }
    ++in;
  }
  HWY_UNROLL(8)
  for (int v = 0; v < Vectors; ++v, out += lanes, count -= lanes) {
    const Floats sum = hn::IfThenElseZero(hn::FirstN(floats, std::min(count, lanes)), sums[v]);
    hn::StoreU(hn::Add(hn::LoadU(floats, out), sum), floats, out);
  }
}

void add_filtered(const float* in, std::span<const float> taps, float* out, int count) {
  constexpr int many = 8;  // Enough independent sums to hide the multiply-add's latency.
  int i = 0;
  for (; i + many * lanes <= count; i += many * lanes) {
    add_filtered_vectors<many>(in + i, taps, out + i, count - i);
  }
  for (; i < count; i += lanes) add_filtered_vectors<1>(in + i, taps, out + i, count - i);
}

Kernels target_kernels() {
  return {.name = hwy::TargetName(HWY_TARGET),
          .mix_any_step = mix<Transposer>,
          .mix_short_step = mix<Permuter>,
          .short_step_is_faster = lanes >= 16,
          .mix_verbatim = mix_verbatim,
          .add_filtered = add_filtered};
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

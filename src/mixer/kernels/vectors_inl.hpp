// The vector types. vector_kernels.cpp includes this once for each instruction set.

#if defined(EARSHOT_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EARSHOT_VECTORS_INL
#undef EARSHOT_VECTORS_INL
#else
#define EARSHOT_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "mixer/kernels/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace earshot::HWY_NAMESPACE {
#if HWY_TARGET != HWY_SCALAR

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, wide> floats;
inline constexpr hn::RebindToSigned<decltype(floats)> ints;
inline constexpr hn::RebindToUnsigned<decltype(floats)> unsigneds;
inline constexpr hn::Repartition<std::int16_t, decltype(floats)> shorts;
inline constexpr hn::Repartition<std::int64_t, decltype(floats)> longs;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Unsigneds = hn::Vec<decltype(unsigneds)>;
using Shorts = hn::Vec<decltype(shorts)>;

/// Transposes each 128-bit block of four vectors.
template <class Tag, class Vector>
HWY_INLINE void transpose(Tag tag, Vector& a, Vector& b, Vector& c, Vector& d) {
  const auto low_ab = hn::BitCast(longs, hn::InterleaveLower(tag, a, b));
  const auto low_cd = hn::BitCast(longs, hn::InterleaveLower(tag, c, d));
  const auto high_ab = hn::BitCast(longs, hn::InterleaveUpper(tag, a, b));
  const auto high_cd = hn::BitCast(longs, hn::InterleaveUpper(tag, c, d));
  a = hn::BitCast(tag, hn::InterleaveLower(longs, low_ab, low_cd));
  b = hn::BitCast(tag, hn::InterleaveUpper(longs, low_ab, low_cd));
  c = hn::BitCast(tag, hn::InterleaveLower(longs, high_ab, high_cd));
  d = hn::BitCast(tag, hn::InterleaveUpper(longs, high_ab, high_cd));
}

/// Fills each 128-bit block from an address of its own: `address(first)`, `address(first + 4)`...
template <class Tag, class Address>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, int first, const Address& address) {
  constexpr int blocks = static_cast<int>(hn::MaxLanes(Tag{}) * sizeof(hn::TFromD<Tag>) / 16);
  if constexpr (blocks == 1) {
    return hn::LoadU(tag, address(first));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, first + 2 * blocks, address),
                       load_blocks(half, first, address));
  }
}

/// The reverse of `load_blocks`.
template <class Tag, class Address>
HWY_INLINE void store_blocks(hn::Vec<Tag> values, Tag tag, int first, const Address& address) {
  constexpr int blocks = static_cast<int>(hn::MaxLanes(Tag{}) * sizeof(hn::TFromD<Tag>) / 16);
  if constexpr (blocks == 1) {
    hn::StoreU(values, tag, address(first));
  } else {
    const hn::Half<Tag> half;
    store_blocks(hn::LowerHalf(half, values), half, first, address);
    store_blocks(hn::UpperHalf(half, values), half, first + 2 * blocks, address);
  }
}

HWY_INLINE void add_to(float* out, Floats values) {
  hn::StoreU(hn::Add(hn::LoadU(floats, out), values), floats, out);
}

HWY_INLINE void add_to(float* out, Floats values, Floats gains) {
  hn::StoreU(hn::MulAdd(values, gains, hn::LoadU(floats, out)), floats, out);
}

/// A gain that moves in a straight line, a vector of frames at a time.
class GainRamp {
 public:
  GainRamp(float gain, float step)
      : gains_{hn::MulAdd(hn::Iota(floats, 0), hn::Set(floats, step), hn::Set(floats, gain))},
        step_{hn::Set(floats, step * lanes)} {}

  HWY_INLINE Floats next() {
    const Floats gains = gains_;
    gains_ = hn::Add(gains_, step_);
    return gains;
  }

 private:
  Floats gains_, step_;
};

#endif
}  // namespace earshot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

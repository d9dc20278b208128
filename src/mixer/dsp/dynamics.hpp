#pragma once

#include <vector>

#include "earshot/mix.hpp"
#include "mixer/dsp/block.hpp"

namespace earshot {

inline constexpr double limiter_release_seconds = 0.06;
/// Aiming a little high lets a limiter's gain arrive at exactly 1 instead of creeping up to it.
inline constexpr float limiter_release_aim = 1.03F;

/// The largest value of the recent blocks. Holding a peak for longer than a bass wave's period
/// keeps a gain from following the wave, which would distort.
class PeakHold {
 public:
  explicit PeakHold(int rate);

  /// Adds this block's value, and returns the largest.
  float add(float value) noexcept;
  [[nodiscard]] float largest() const { return largest_; }

 private:
  std::vector<float> values_;
  std::size_t next_ = 0;
  float largest_ = 0;
};

/// The gain of a compressor.
class Compressor {
 public:
  Compressor(const inserts::Compressor& setup, int rate);

  /// Takes a block's peak, and returns the gain in dB to reach by the end of that block.
  [[nodiscard]] float follow(float peak) noexcept;

 private:
  PeakHold hold_;
  float threshold_, slope_, makeup_db_, attack_, release_;
  float reduction_db_ = 0;
};

/// A limiter that adds no delay, so it can sit anywhere in the tree. It looks ahead only to the end
/// of the block: the earlier a peak comes in the block, the more steeply the gain falls.
class Leveller {
 public:
  /// A little under the output limiter's ceiling, so that rounding does not start that limiter.
  static constexpr float ceiling = 0.97995F;

  explicit Leveller(int rate);

  [[nodiscard]] bool is_at_rest() const { return gain_ == 1 && hold_.largest() == 0; }
  /// Plans the block's gain. `over` is the block's peak divided by the most that it may be, and
  /// `overs()` returns an array of the same ratio for each frame.
  template <class Overs>
  void plan(float over, const Overs& overs) noexcept {
    if (aim(over)) steepen(overs());
  }
  void apply(Signal& signal) const noexcept;
  /// Keeps a signal with this peak under `most`.
  void process(Signal& signal, float peak, float most) noexcept;

 private:
  /// Returns whether the gain falls.
  [[nodiscard]] bool aim(float over) noexcept;
  void steepen(const std::array<float, block_frames>& overs) noexcept;

  PeakHold hold_;
  float release_;
  float from_ = 1, gain_ = 1, slope_ = 0;
};

}  // namespace earshot

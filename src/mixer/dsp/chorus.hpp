#pragma once

#include <vector>

#include "mixer/dsp/block.hpp"

namespace earshot {

/// Two copies of a sound, one for each side, whose delays drift against each other.
class Chorus {
 public:
  explicit Chorus(int rate);

  void clear() noexcept { blocks_left_ = 0; }
  [[nodiscard]] bool is_ringing() const { return blocks_left_ > 0; }
  /// Adds one block to the left and right channels of `out`. A null `in` is silence.
  void process(const float* in, Signal& out) noexcept;

 private:
  [[nodiscard]] float delay(int side) const;

  int rate_, history_;
  std::vector<float> samples_;  // The history, and then one block.
  double phase_ = 0;
  int blocks_left_ = 0;
};

}  // namespace earshot

#pragma once

#include <mysofa.h>

#include <array>
#include <span>
#include <vector>

#include "earshot/geometry.hpp"
#include "earshot/result.hpp"

namespace earshot::sofa {

/// What the left and right ears heard from one direction.
struct Measurement {
  Vec3 direction;  ///< Of length 1, with x to the right, y ahead and z up.
  std::array<std::span<const float>, 2> responses;
  double left_lag = 0;  ///< Seconds by which the left response starts later than the right.
};

struct Measurements {
  double rate = 0;
  std::vector<Measurement> list;
};

/// The usable measurements at one distance. They point into `sofa`.
[[nodiscard]] Result<Measurements> read_measurements(const MYSOFA_HRTF& sofa);

}  // namespace earshot::sofa

#pragma once

#include "spectra.hpp"

namespace earshot::sofa {

/// A response is `filters` times its column of `weights`.
struct Basis {
  Eigen::MatrixXf filters;  ///< `Hrtf::filter_count` columns of `Hrtf::taps`, each of length 1.
  Eigen::MatrixXf weights;
};

/// Finds the shared filters whose sums sound most like `targets`.
[[nodiscard]] Basis fit_basis(const Spectra& targets);

}  // namespace earshot::sofa

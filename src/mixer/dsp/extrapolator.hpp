#pragma once

#include <span>
#include <vector>

namespace earshot {

/// Guesses how a signal goes on, by linear prediction. A signal that breaks off can then be faded
/// out after its last sample, with no samples held in reserve.
class Extrapolator {
 public:
  /// `known` is how many samples each guess is based on.
  explicit Extrapolator(std::size_t known) : forward_(known), backward_(known) {}

  /// Overwrites all of `samples` after the known ones. It does not allocate.
  void extend(std::span<float> samples) noexcept;

 private:
  std::vector<double> forward_, backward_;  // The errors of prediction in each direction.
};

}  // namespace earshot

#pragma once

#include <span>
#include <vector>

namespace earshot {

/// A Kaiser-windowed sinc of `2 * half_length + 1` taps that stops 100 dB.
/// `cutoff` is where it is 6 dB down, in cycles a sample.
[[nodiscard]] std::vector<double> design_low_pass(double cutoff, int half_length);

/// The `half_length` that `design_low_pass` needs for a transition band of `width`.
[[nodiscard]] int low_pass_half_length(double width);

/// Taps `first`, `first + stride` and so on, times `gain`.
[[nodiscard]] std::vector<float> every_nth_tap(std::span<const double> taps, std::size_t first,
                                               std::size_t stride, double gain = 1);

}  // namespace earshot

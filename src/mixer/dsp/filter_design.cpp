#include "mixer/dsp/filter_design.hpp"

#include <cmath>
#include <numbers>

namespace earshot {
namespace {

constexpr double stop_db = 100;

// std::cyl_bessel_i is missing from libc++.
double bessel_i0(double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > sum * 1e-14; ++k) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

}  // namespace

std::vector<double> design_low_pass(double cutoff, int half_length) {
  constexpr double beta = 0.1102 * (stop_db - 8.7);
  const double window_peak = bessel_i0(beta);
  std::vector<double> taps(2 * half_length + 1, 2 * cutoff);
  for (int n = 1; n <= half_length; ++n) {
    const double edge = static_cast<double>(n) / half_length;
    const double window = bessel_i0(beta * std::sqrt(1 - edge * edge)) / window_peak;
    taps[half_length + n] = taps[half_length - n] =
        window * std::sin(2 * std::numbers::pi * cutoff * n) / (std::numbers::pi * n);
  }
  return taps;
}

int low_pass_half_length(double width) {
  return static_cast<int>(std::ceil((stop_db - 7.95) / (14.36 * width) / 2));
}

std::vector<float> every_nth_tap(std::span<const double> taps, std::size_t first,
                                 std::size_t stride, double gain) {
  std::vector<float> picked;
  for (std::size_t i = first; i < taps.size(); i += stride) {
    picked.push_back(static_cast<float>(taps[i] * gain));
  }
  return picked;
}

}  // namespace earshot

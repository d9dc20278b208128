#pragma once

// Measuring what two ears hear. None of this shares code with the fit.

#include <array>
#include <complex>
#include <iosfwd>
#include <memory>
#include <vector>

#include "earshot/geometry.hpp"
#include "earshot/hrtf.hpp"
#include "support/signal.hpp"

namespace earshot::test {

inline constexpr int bin_hz = 25;
/// From 0 to 20 kHz.
inline constexpr std::size_t bin_count = 801;
using Spectrum = std::vector<std::complex<double>>;
using Ears = std::array<Spectrum, 2>;

/// Angles are in degrees, and azimuth turns left, as it does in SOFA files.
[[nodiscard]] Vec3 sofa_direction(double azimuth, double elevation);

[[nodiscard]] Spectrum spectrum_of(View response, int rate);
/// Divides every spectrum by the RMS of them all, with minimum phase.
[[nodiscard]] std::vector<Ears> equalised(std::vector<Ears> all);

/// Plays an impulse from each direction through a server and a client on headphones. An ear that
/// gets half of the power reads 1.
[[nodiscard]] std::vector<Ears> hear(const std::vector<Vec3>& directions, int rate = 48'000,
                                     std::shared_ptr<const Hrtf> hrtf = {});

/// Each is an RMS over all directions.
struct Errors {
  double spectrum_db = 0;             ///< In third octaves from 200 Hz to 16 kHz.
  double level_difference_db = 0;     ///< The same, of left less right.
  double fine_db = 0;                 ///< In twelfth octaves from 4 to 16 kHz.
  double time_difference_us = 0;      ///< From the cross-correlation below 1.2 kHz.
  double envelope_difference_us = 0;  ///< From that of the envelopes above 2.5 kHz.
};
std::ostream& operator<<(std::ostream& out, const Errors& errors);

/// Leaves out whatever is above `top_hz`.
[[nodiscard]] Errors compare(const std::vector<Ears>& heard, const std::vector<Ears>& reference,
                             double top_hz = 20'000);
void expect_within(const Errors& errors, const Errors& limits);

}  // namespace earshot::test

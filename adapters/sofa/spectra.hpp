#pragma once

#include <Eigen/Core>

#include "earshot/hrtf.hpp"
#include "measurements.hpp"

namespace earshot::sofa {

/// One column for each response, with left and right ears taking turns. The rows go from 0 to half
/// of `Hrtf::rate`.
using Spectra = Eigen::ArrayXXcf;

inline constexpr int transform_size = 1024;
inline constexpr int bin_count = transform_size / 2 + 1;
inline constexpr float bin_hz = float{Hrtf::rate} / transform_size;

/// The frequency of each row of `Spectra`.
[[nodiscard]] Eigen::ArrayXf bin_frequencies();
/// What a delay multiplies a spectrum by. `seconds` has a value for each frequency.
[[nodiscard]] Eigen::ArrayXcf delay_by(const Eigen::ArrayXf& seconds);

/// The spectrum of each column of `samples`.
[[nodiscard]] Spectra transform(const Eigen::MatrixXf& samples, double rate);
/// The measurements' spectra, over their mean by `areas`. That takes out the loudspeaker, the
/// microphones and the ear canal.
[[nodiscard]] Spectra equalised_spectra(const Measurements& measurements,
                                        std::span<const float> areas);
/// The magnitudes of equalised spectra, continued flat where a measurement at `rate` is noise.
[[nodiscard]] Eigen::ArrayXXf full_range_magnitudes(const Spectra& spectra, double rate);
[[nodiscard]] Spectra minimum_phase(const Eigen::ArrayXXf& magnitudes);

/// For each pair of ears, the seconds by which the left lags the right, below 1.2 kHz.
[[nodiscard]] Eigen::ArrayXf bass_lags(const Spectra& spectra);
/// The same for the envelopes above 2.5 kHz, where the ear no longer follows the waves.
[[nodiscard]] Eigen::ArrayXf envelope_lags(const Spectra& spectra);

}  // namespace earshot::sofa

#include "spectra.hpp"

#include <algorithm>
#include <numbers>
#include <unsupported/Eigen/FFT>

namespace earshot::sofa {
namespace {

using Eigen::ArrayXcf;
using Eigen::ArrayXf;
using Eigen::Index;

constexpr double turn = 2 * std::numbers::pi;
/// A head's response is over by then, and what follows is the room.
constexpr double kept_seconds = 0.012;
constexpr double kept_before_peak_seconds = 0.002;
constexpr float lowest_measured_hz = 170;
constexpr double highest_measured_hz = 19'500;
/// Keeps logarithms and quotients finite. It is 80 dB down.
constexpr float least_magnitude = 1e-4F;

Index to_bin(double hz) { return std::lround(hz / bin_hz); }

/// Transforms of `transform_size`, with only the lower half of a real signal's spectrum.
class Fourier {
 public:
  Fourier() { fft_.SetFlag(Eigen::FFT<float>::HalfSpectrum); }

  ArrayXcf spectrum(const ArrayXf& signal) {
    ArrayXcf out(bin_count);
    fft_.fwd(out.data(), signal.data(), transform_size);
    return out;
  }
  ArrayXf signal(const ArrayXcf& spectrum) {
    ArrayXf out(transform_size);
    fft_.inv(out.data(), spectrum.data(), transform_size);
    return out;
  }
  ArrayXf envelope(const ArrayXcf& spectrum) {
    const ArrayXf quadrature = signal(spectrum * std::complex<float>{0, 1});
    return (signal(spectrum).square() + quadrature.square()).sqrt();
  }
  /// Where the cross-correlation peaks, in seconds.
  float lag(const ArrayXcf& left, const ArrayXcf& right) {
    const ArrayXf correlation = signal(left * right.conjugate());
    Index peak = 0;
    const float top = correlation.maxCoeff(&peak);
    const float before = correlation[(peak + transform_size - 1) % transform_size];
    const float after = correlation[(peak + 1) % transform_size];
    const float bend = 2 * top - before - after;
    const float frames = static_cast<float>(peak) + (bend > 0 ? (after - before) / bend / 2 : 0);
    return std::remainder(frames, float{transform_size}) / Hrtf::rate;
  }

 private:
  Eigen::FFT<float> fft_;
};

/// The part of each response that the head made, scaled so that the highest peak is 1.
Eigen::MatrixXf crop(const Measurements& measurements) {
  const auto frames = [&](double seconds) {
    return Index{std::lround(seconds * measurements.rate)};
  };
  const Index whole = std::ssize(measurements.list[0].responses[0]);
  const Index kept = std::min(whole, frames(kept_seconds));
  const ArrayXf fade =
      ArrayXf::LinSpaced(kept / 4, 0, std::numbers::pi_v<float> / 2).cos().square();
  Eigen::MatrixXf samples = Eigen::MatrixXf::Zero(kept, 2 * std::ssize(measurements.list));
  Index column = 0;
  for (const Measurement& each : measurements.list) {
    Index peak = whole;
    for (const auto response : each.responses) {
      const auto size = [](float sample) { return std::abs(sample); };
      peak = std::min<Index>(peak, std::ranges::max_element(response, {}, size) - response.begin());
    }
    const Index start = std::clamp<Index>(peak - frames(kept_before_peak_seconds), 0, whole - kept);
    for (const auto response : each.responses) {
      std::ranges::copy(response.subspan(start, kept), samples.col(column).data());
      if (start + kept < whole) samples.col(column).tail(fade.size()).array() *= fade;
      ++column;
    }
  }
  return samples / samples.cwiseAbs().maxCoeff();
}

Index top_bin(double rate) { return to_bin(std::min(highest_measured_hz, 0.45 * rate)); }

}  // namespace

ArrayXf bin_frequencies() { return ArrayXf::LinSpaced(bin_count, 0, Hrtf::rate / 2.0F); }

ArrayXcf delay_by(const ArrayXf& seconds) {
  const ArrayXf angles = bin_frequencies() * seconds * static_cast<float>(-turn);
  ArrayXcf factors(bin_count);
  factors.real() = angles.cos();
  factors.imag() = angles.sin();
  return factors;
}

Spectra transform(const Eigen::MatrixXf& samples, double rate) {
  // A plain sum of waves, unlike an FFT, gives the same frequencies at every rate.
  Eigen::MatrixXf waves(2 * bin_count, samples.rows());
  for (Index n = 0; n < samples.rows(); ++n) {
    const auto step = std::polar(1.0, -turn * bin_hz * static_cast<double>(n) / rate);
    std::complex<double> wave = 1;
    for (Index bin = 0; bin < bin_count; ++bin, wave *= step) {
      waves(2 * bin, n) = static_cast<float>(wave.real());
      waves(2 * bin + 1, n) = static_cast<float>(wave.imag());
    }
  }
  Spectra spectra(bin_count, samples.cols());
  Eigen::Map<Eigen::MatrixXf>{reinterpret_cast<float*>(spectra.data()), waves.rows(),
                              samples.cols()}
      .noalias() = waves * samples;
  return spectra;
}

Spectra equalised_spectra(const Measurements& measurements, std::span<const float> areas) {
  Spectra spectra = transform(crop(measurements), measurements.rate);
  ArrayXf power = ArrayXf::Zero(bin_count);
  for (Index m = 0; m < std::ssize(areas); ++m) {
    const auto lag = static_cast<float>(measurements.list[m].left_lag);
    spectra.col(2 * m) *= delay_by(ArrayXf::Constant(bin_count, lag));
    power += areas[m] / 2 * (spectra.col(2 * m).abs2() + spectra.col(2 * m + 1).abs2());
  }
  const Index top = top_bin(measurements.rate);
  power.tail(bin_count - top) = power[top - 1];
  ArrayXcf equaliser = minimum_phase(power.sqrt()).inverse();
  equaliser.tail(bin_count - top) = 0;
  equaliser[0] = 0;
  spectra.colwise() *= equaliser;
  return spectra;
}

Eigen::ArrayXXf full_range_magnitudes(const Spectra& spectra, double rate) {
  const Index bottom = to_bin(lowest_measured_hz);
  const Index top = top_bin(rate);
  const Index last_band = top / 12;
  Eigen::ArrayXXf magnitudes = spectra.abs2().sqrt();
  for (auto column : magnitudes.colwise()) {
    const float last = std::sqrt(column.segment(top - last_band, last_band).square().mean());
    column.tail(bin_count - top) = last;
    // The lowest sounds pass a head unchanged.
    for (Index bin = 0; bin < bottom; ++bin) {
      const float part = static_cast<float>(bin) / static_cast<float>(bottom);
      column[bin] = std::pow(column[bottom], part * part);
    }
  }
  return magnitudes;
}

Spectra minimum_phase(const Eigen::ArrayXXf& magnitudes) {
  Fourier fourier;
  Spectra spectra(bin_count, magnitudes.cols());
  for (Index c = 0; c < magnitudes.cols(); ++c) {
    const ArrayXf magnitude = magnitudes.col(c).max(least_magnitude);
    ArrayXf cepstrum = fourier.signal(magnitude.log().cast<std::complex<float>>());
    cepstrum.segment(1, transform_size / 2 - 1) *= 2;
    cepstrum.tail(transform_size / 2 - 1) = 0;
    const ArrayXf phase = fourier.spectrum(cepstrum).imag();
    spectra.col(c).real() = magnitude * phase.cos();
    spectra.col(c).imag() = magnitude * phase.sin();
  }
  return spectra;
}

ArrayXf bass_lags(const Spectra& spectra) {
  Fourier fourier;
  const ArrayXf low_pass = 1 / (1 + (bin_frequencies() / 1200).pow(16));
  ArrayXf lags(spectra.cols() / 2);
  for (Index m = 0; m < lags.size(); ++m) {
    lags[m] = fourier.lag(spectra.col(2 * m) * low_pass, spectra.col(2 * m + 1));
  }
  return lags;
}

ArrayXf envelope_lags(const Spectra& spectra) {
  Fourier fourier;
  const ArrayXf hz = bin_frequencies();
  const ArrayXf band = (hz > 2500 && hz < 16'000).cast<float>();
  const auto envelope = [&](Index column) {
    return fourier.spectrum(fourier.envelope(spectra.col(column) * band));
  };
  ArrayXf lags(spectra.cols() / 2);
  for (Index m = 0; m < lags.size(); ++m)
    lags[m] = fourier.lag(envelope(2 * m), envelope(2 * m + 1));
  return lags;
}

}  // namespace earshot::sofa

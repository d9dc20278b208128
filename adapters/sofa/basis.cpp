#include "basis.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <vector>

#include "minimise.hpp"

namespace earshot::sofa {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;
using Eigenvectors = Eigen::SelfAdjointEigenSolver<MatrixXf>;

constexpr Index filter_count = Hrtf::filter_count;
constexpr Index taps = Hrtf::taps;
constexpr int evaluations = 200;

// How much each kind of error counts, for each octave.
constexpr float band_weight = 10;      ///< The level of bands a third of an octave wide.
constexpr float detail_weight = 0.3F;  ///< The level at each frequency.
constexpr float pinna_weight = 2.5F;   ///< Added to that where notches tell of elevation.
constexpr float wave_weight = 0.35F;   ///< The phase too, so that neighbours blend without combing.
constexpr float bass_wave_weight = 5;  ///< Added to that where the ear hears phase.
constexpr float top_share = 0.02F;     ///< Of each of those, above 18 kHz.
/// A notch is not followed further below its band's power than this.
constexpr float notch_floor = 0.05F;

/// The frequencies at which the fit is judged. They are closer in the bass.
struct Frequencies {
  Frequencies() {
    for (Index bin = 0; bin < bin_count; bin += bin < 32 ? 1 : bin < 96 ? 2 : 4)
      bins.push_back(bin);
    const Index count = std::ssize(bins);
    hz.resize(count);
    ArrayXf width(count);
    from_bins.resize(count, bin_count);
    for (Index k = 0; k < count; ++k) {
      hz[k] = static_cast<float>(bins[k]) * bin_hz;
      width[k] = bin_hz * static_cast<float>(k == 0 ? 1 : bins[k] - bins[k - 1]);
      const ArrayXf share = (1 - (bin_frequencies() - hz[k]).abs() / (0.75F * width[k])).max(0);
      from_bins.row(k) = share / share.sum();
    }
    importance = width / (hz + 50) * (hz > 18'000).select(top_share, ArrayXf::Ones(count));

    const ArrayXf octaves = (hz / 100 + 1).log2();
    const auto band_count = static_cast<Index>(octaves[count - 1] * 6) + 1;
    to_bands.resize(band_count, count);
    for (Index b = 0; b < band_count; ++b) {
      const ArrayXf distance = (octaves - static_cast<float>(b) / 6) / 0.09F;
      to_bands.row(b) = (distance.abs() < 4).select((-distance.square() / 2).exp(), 0);
    }
    from_bands = (to_bands.array().rowwise() / to_bands.colwise().sum().array()).transpose();
    to_bands.array().rowwise() *= width.transpose();
    const ArrayXf band_widths = to_bands.rowwise().sum();
    to_bands.array().colwise() /= band_widths;
  }

  /// The real parts at these frequencies, above the imaginary parts.
  [[nodiscard]] ArrayXXf pick(const Spectra& spectra) const {
    ArrayXXf parts(2 * hz.size(), spectra.cols());
    for (Index k = 0; k < hz.size(); ++k) {
      parts.row(k) = spectra.row(bins[k]).real();
      parts.row(hz.size() + k) = spectra.row(bins[k]).imag();
    }
    return parts;
  }

  std::vector<Index> bins;
  ArrayXf hz, importance;
  MatrixXf from_bins, to_bands, from_bands;  ///< Each takes means of power.
};

ArrayXXf power_of(const ArrayXXf& parts) {
  return parts.topRows(parts.rows() / 2).square() + parts.bottomRows(parts.rows() / 2).square();
}

/// How far some responses are from their targets. Most of it is in decibels, as the ear judges.
class Mismatch {
 public:
  Mismatch(const Frequencies& at, const Spectra& targets) : at_{at}, waves_{at.pick(targets)} {
    ArrayXXf power = at.from_bins * MatrixXf{targets.abs2()};
    // Bringing every response to one level lets one size of step suit them all.
    const MatrixXf levels = MatrixXf{at.from_bands * (at.to_bands * power.matrix())}.array().log();
    gains_ =
        ((levels.transpose() * at.importance.matrix()).array() / at.importance.sum() / 2).exp();
    power.rowwise() /= gains_.square().transpose();
    waves_ *= (power / power_of(waves_)).sqrt().replicate(2, 1);

    const MatrixXf bands = at.to_bands * power.matrix();
    const ArrayXXf smooth = at.from_bands * bands;
    log_bands_ = bands.array().log();
    floors_ = notch_floor * smooth;
    log_powers_ = (power + floors_).log();
    band_weights_ = band_weight * (at.from_bands.transpose() * at.importance.matrix()).array();
    detail_weights_ =
        at.importance *
        (detail_weight + pinna_weight * (at.hz > 3800 && at.hz < 16'600).cast<float>());
    const ArrayXf wave = wave_weight + bass_wave_weight / (1 + (at.hz / 1300).pow(8));
    wave_weights_ = (smooth.inverse().colwise() * (at.importance * wave)).replicate(2, 1);
  }

  /// The targets as `Frequencies::pick` gives them, each divided by its gain.
  [[nodiscard]] const ArrayXXf& waves() const { return waves_; }
  [[nodiscard]] const ArrayXf& gains() const { return gains_; }

  /// Judges `responses` against the targets from `first` on, and replaces them with the gradient.
  double operator()(Index first, ArrayXXf& responses) const {
    const auto part = [&](const ArrayXXf& all) { return all.middleCols(first, responses.cols()); };
    const ArrayXXf power = power_of(responses);
    const ArrayXXf floored = power + part(floors_);
    const ArrayXXf bands = at_.to_bands * power.matrix();
    const ArrayXXf detail_error = floored.log() - part(log_powers_);
    const ArrayXXf band_error = bands.log() - part(log_bands_);
    const ArrayXXf wave_error = responses - part(waves_);
    const ArrayXXf detail_pull = detail_error.colwise() * detail_weights_;
    const ArrayXXf band_pull = band_error.colwise() * band_weights_;
    const ArrayXXf wave_pull = wave_error * part(wave_weights_);

    ArrayXXf pull = at_.to_bands.transpose() * MatrixXf{band_pull / bands};
    pull += detail_pull / floored;
    responses.topRows(pull.rows()) *= pull;
    responses.bottomRows(pull.rows()) *= pull;
    responses += 2 * wave_pull;
    return ((detail_error * detail_pull).sum() + (band_error * band_pull).sum()) / 4 +
           (wave_error * wave_pull).sum();
  }

 private:
  const Frequencies& at_;
  ArrayXXf waves_, log_powers_, floors_, log_bands_, wave_weights_;
  ArrayXf gains_, band_weights_, detail_weights_;
};

}  // namespace

Basis fit_basis(const Spectra& targets) {
  const Frequencies at;
  const Mismatch mismatch{at, targets};
  const Index count = targets.cols();

  // A filter is sought as a mix of shapes that are orthonormal once weighted by importance.
  const MatrixXf impulses = at.pick(transform(MatrixXf::Identity(taps, taps), Hrtf::rate));
  const MatrixXf weighted = impulses.array().colwise() * ArrayXf{at.importance.replicate(2, 1)};
  const MatrixXf shapes =
      Eigenvectors{MatrixXf{weighted.transpose() * impulses}}.operatorInverseSqrt();
  const MatrixXf shape_spectra = impulses * shapes;

  // The principal components of the targets are the first guess.
  const MatrixXf mixes = MatrixXf{weighted * shapes}.transpose() * mismatch.waves().matrix();
  const Eigenvectors components{MatrixXf{mixes * mixes.transpose()}};
  const MatrixXf principal = components.eigenvectors().rightCols(filter_count).rowwise().reverse();
  const ArrayXf energies = components.eigenvalues().tail(filter_count).reverse();
  const ArrayXf strengths = energies.max(1e-4F * energies[0]).sqrt();

  // The unknowns are a column for each row of the filters, and then one for each response. A filter
  // is stored times its strength, so that the loss is about as steep along every unknown.
  VectorXf unknowns(filter_count * (taps + count));
  const auto columns = [](auto& vector) {
    return vector.reshaped(filter_count, vector.size() / filter_count);
  };
  const auto filters_in = [&](const MatrixXf& all) -> MatrixXf {
    return (all.leftCols(taps).array().colwise() / strengths).transpose();
  };
  MatrixXf start(filter_count, taps + count);
  start.leftCols(taps) = principal.transpose().array().colwise() * strengths;
  start.rightCols(count) = principal.transpose() * mixes;
  columns(unknowns) = start;

  const auto loss = [&](const VectorXf& x, VectorXf& gradient) {
    const MatrixXf all = columns(x);
    const MatrixXf spectra = shape_spectra * filters_in(all);
    MatrixXf slopes(filter_count, taps + count);
    MatrixXf spectra_slopes = MatrixXf::Zero(filter_count, spectra.rows());
    double total = 0;
    // A few responses at a time stay in the cache.
    constexpr Index batch = 32;
    for (Index first = 0; first < count; first += batch) {
      const MatrixXf weights = all.middleCols(taps + first, std::min(batch, count - first));
      ArrayXXf responses = spectra * weights;
      total += mismatch(first, responses);
      slopes.middleCols(taps + first, weights.cols()) = spectra.transpose() * responses.matrix();
      spectra_slopes += weights * responses.matrix().transpose();
    }
    slopes.leftCols(taps) = MatrixXf{spectra_slopes * shape_spectra}.array().colwise() / strengths;
    columns(gradient) = slopes;
    return total;
  };
  minimise(loss, unknowns, evaluations);

  const MatrixXf found = columns(unknowns);
  Basis basis{shapes * filters_in(found), found.rightCols(count)};
  const ArrayXf lengths = basis.filters.colwise().norm();
  basis.filters.array().rowwise() /= lengths.transpose();
  basis.weights.array().colwise() *= lengths;
  basis.weights.array().rowwise() *= mismatch.gains().transpose();
  return basis;
}

}  // namespace earshot::sofa

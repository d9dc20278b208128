#include "fit.hpp"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <numbers>

#include "basis.hpp"
#include "grid.hpp"
#include "spectra.hpp"

namespace earshot::sofa {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::MatrixXd;

/// The most by which a filter's bass may come before or after its treble. Every filter starts a
/// little late, to leave room for that.
constexpr float max_bass_shift = 125e-6F;
constexpr float lead_in = 4.0F / Hrtf::rate;
constexpr float smoothing_radians = 0.14F;

/// A table's row has the left ear's weights, the right ear's, and the left ear's lag.
constexpr Index lag_column = Index{2} * Hrtf::filter_count;

std::vector<Vec3> directions_of(const Measurements& measurements) {
  std::vector<Vec3> directions;
  for (const Measurement& each : measurements.list) directions.push_back(each.direction);
  return directions;
}

ArrayXf smooth_over(std::span<const Vec3> directions, const ArrayXf& values) {
  ArrayXf smooth(values.size());
  ArrayXf cosines(values.size());
  for (Index i = 0; i < values.size(); ++i) {
    for (Index j = 0; j < values.size(); ++j) cosines[j] = dot(directions[i], directions[j]);
    const ArrayXf shares = ((cosines - 1) / (smoothing_radians * smoothing_radians)).max(-30).exp();
    smooth[i] = (shares * values).sum() / shares.sum();
  }
  return smooth;
}

/// What the filters should be. Minimum phase makes neighbours blend well, but one delay cannot then
/// give both the bass and the envelopes their lag. The filters' phase makes up the difference.
Spectra filter_targets(const Spectra& measured, const ArrayXf& lags, double rate,
                       std::span<const Vec3> directions) {
  Spectra targets = minimum_phase(full_range_magnitudes(measured, rate));
  const ArrayXf differences =
      (lags - bass_lags(targets)) - (envelope_lags(measured) - envelope_lags(targets));
  // An envelope's lag jumps where one of two paths round the head becomes the louder.
  const ArrayXf shifts =
      smooth_over(directions, (differences / 2).max(-max_bass_shift).min(max_bass_shift));
  const ArrayXf crossover = ((bin_frequencies() - 1000) / 2500).max(0).min(1);
  const ArrayXf bass = (crossover * std::numbers::pi_v<float> / 2).cos().square();
  for (Index m = 0; m < shifts.size(); ++m) {
    targets.col(2 * m) *= delay_by(lead_in + bass * shifts[m]);
    targets.col(2 * m + 1) *= delay_by(lead_in - bass * shifts[m]);
  }
  return targets;
}

/// Interpolates the rows of `values` with a spline whose kernel is the distance. It does not ring,
/// and spans a gap as a membrane would.
MatrixXd interpolate(std::span<const Vec3> from, const MatrixXd& values, std::span<const Vec3> to) {
  const auto kernel = [from](std::span<const Vec3> points) {
    MatrixXd matrix(std::ssize(points), std::ssize(from));
    for (Index j = 0; j < matrix.cols(); ++j) {
      // The large constant makes the matrix positive definite, and leaves the mean free.
      for (Index i = 0; i < matrix.rows(); ++i) matrix(i, j) = 100.0 - length(points[i] - from[j]);
    }
    return matrix;
  };
  MatrixXd system = kernel(from);
  // Two measurements may be in almost the same place.
  system.diagonal().array() += 1e-5;
  const MatrixXd strengths = Eigen::LLT<MatrixXd>{system}.solve(values);
  return kernel(to) * strengths;
}

Hrtf to_hrtf(const Eigen::MatrixXf& filters, const Grid& grid, const MatrixXd& table) {
  Hrtf hrtf;
  for (int f = 0; f < Hrtf::filter_count; ++f) {
    std::copy_n(filters.col(f).data(), Hrtf::taps, hrtf.filters[f].begin());
  }
  // One ear gains what the other loses, so a delay has no corner as a sound passes the nose.
  const double middle = table.col(lag_column).cwiseAbs().maxCoeff() / 2;
  const auto ear_at = [&](Index point, Index side) {
    const double delay = middle + table(point, lag_column) * (side == 0 ? 0.5 : -0.5);
    Hrtf::Ear ear{.delay_seconds =
                      std::min(static_cast<float>(delay), Hrtf::longest_delay_seconds)};
    for (int f = 0; f < Hrtf::filter_count; ++f) {
      ear.weights[f] = static_cast<float>(table(point, side * Hrtf::filter_count + f));
    }
    return ear;
  };
  Index point = 0;
  for (const auto [elevation, count] : grid.rings) {
    Hrtf::Ring& ring = hrtf.rings.emplace_back();
    ring.elevation_degrees = elevation;
    for (int i = 0; i < count; ++i, ++point) {
      ring.points.push_back({ear_at(point, 0), ear_at(point, 1)});
    }
  }
  return hrtf;
}

}  // namespace

Result<Hrtf> fit(const Measurements& measurements) {
  const Grid grid = make_grid(directions_of(measurements));
  Measurements used{.rate = measurements.rate};
  std::vector<float> areas;
  for (const auto [index, area] : grid.sources) {
    used.list.push_back(measurements.list[index]);
    areas.push_back(area);
  }
  const std::vector<Vec3> directions = directions_of(used);

  const Spectra measured = equalised_spectra(used, areas);
  const ArrayXf lags = bass_lags(measured);
  if (const float longest = lags.abs().maxCoeff(); longest > Hrtf::longest_delay_seconds) {
    return fail(
        Errc::over_limit,
        fmt::format("one ear hears a sound {:.2f} ms after the other, and the limit is {:g} ms",
                    longest * 1000, Hrtf::longest_delay_seconds * 1000));
  }
  const Basis basis = fit_basis(filter_targets(measured, lags, used.rate, directions));

  MatrixXd values(lags.size(), lag_column + 1);
  values.leftCols(lag_column) =
      basis.weights.reshaped(lag_column, lags.size()).transpose().cast<double>();
  // The delays supply whatever lag the fitted filters lack.
  const Spectra fitted = transform(basis.filters * basis.weights, Hrtf::rate);
  values.col(lag_column) = (lags - bass_lags(fitted)).cast<double>();
  if (!values.allFinite()) return fail(Errc::bad_table, "its responses are not those of a head");
  return to_hrtf(basis.filters, grid, interpolate(directions, values, grid.points));
}

}  // namespace earshot::sofa

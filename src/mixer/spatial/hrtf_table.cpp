#include "mixer/spatial/hrtf_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "mixer/dsp/filter_design.hpp"
#include "mixer/spatial/head_centre.hpp"

namespace earshot {
namespace {

constexpr std::size_t max_ring_points = 1440;
/// No head comes near this, and it keeps the mixer's sums finite.
constexpr float max_value = 1000;
/// The length of a direction at which a sound is wholly outside the head.
constexpr float head_edge = 0.9F;
constexpr float degree = std::numbers::pi_v<float> / 180;
constexpr float tiny = 1e-30F;
constexpr std::size_t first_delay = std::size_t{2} * Hrtf::filter_count;

bool in_range(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::abs(value) <= max_value; });
}

Result<void> check_ring(const Hrtf::Ring& ring) {
  const auto refuse = [&](std::string_view cause) {
    return fail(Errc::bad_argument,
                fmt::format("the HRTF's ring at {} degrees {}", ring.elevation_degrees, cause));
  };
  if (std::abs(ring.elevation_degrees) == 90 && ring.points.size() != 1) {
    return refuse(fmt::format("has {} points; a pole has one", ring.points.size()));
  }
  if (ring.points.empty() || ring.points.size() > max_ring_points) {
    return refuse(
        fmt::format("has {} points; it needs from 1 to {}", ring.points.size(), max_ring_points));
  }
  for (const auto& point : ring.points) {
    for (const Hrtf::Ear& ear : point) {
      if (!in_range(ear.weights)) {
        return refuse(fmt::format("has a weight that is not from -{0} to {0}", max_value));
      }
      if (!(ear.delay_seconds >= 0 && ear.delay_seconds <= Hrtf::longest_delay_seconds)) {
        return refuse(fmt::format("has a delay of {} s; it must be from 0 to {} s",
                                  ear.delay_seconds, Hrtf::longest_delay_seconds));
      }
    }
  }
  return {};
}

/// The filters at another rate, in the order of `HrtfTable::filters`.
std::vector<float> convert_filters(const Hrtf& hrtf, int rate) {
  // These count frames of the lower rate. The sinc's reach is the delay that converting adds. The
  // filters have died away by their ends, so little of the ringing after them is kept.
  const int reach = rate == Hrtf::rate ? 0 : 12;
  const int tail = reach / 3;
  constexpr int steps = 256;
  const std::vector<double> sinc = design_low_pass(0.5 / steps, reach * steps);
  const double lower_rate = std::min(rate, Hrtf::rate);
  const double in_step = lower_rate / Hrtf::rate;
  const double out_step = lower_rate / rate;
  const auto share = [&](int in, int out) -> double {
    if (reach == 0) return in == out ? 1 : 0;
    const double at = (out * out_step - in * in_step) * steps;
    if (at < 0 || at >= static_cast<double>(sinc.size() - 1)) return 0;
    const auto whole = static_cast<std::size_t>(at);
    return std::lerp(sinc[whole], sinc[whole + 1], at - std::floor(at)) * steps * out_step;
  };

  const auto taps = static_cast<int>(std::ceil((Hrtf::taps * in_step + reach + tail) / out_step));
  std::vector<float> filters(static_cast<std::size_t>(taps) * Hrtf::filter_count);
  for (int out = 0; out < taps; ++out) {
    float* row = &filters[static_cast<std::size_t>(taps - 1 - out) * Hrtf::filter_count];
    for (int in = 0; in < Hrtf::taps; ++in) {
      const auto gain = static_cast<float>(share(in, out) / std::numbers::sqrt2);
      for (int f = 0; f < Hrtf::filter_count; ++f) row[f] += gain * hrtf.filters[f][in];
    }
  }
  return filters;
}

/// Rises from 0 straight below to 2 straight above. It is quicker to find than the elevation, and
/// between two rings it is nearly in proportion to it.
float height_of(float z, float level) { return 1 + z / (std::abs(z) + level + tiny); }

/// From 0 to 1 turn, right from straight ahead. It has no branch, and is within 0.002 degrees.
float azimuth_of(float x, float y) {
  // This is the tangent of the angle from the nearest diagonal, which a polynomial inverts.
  const float t = (std::abs(x) - std::abs(y)) / (std::abs(x) + std::abs(y) + tiny);
  const float t2 = t * t;
  const float t4 = t2 * t2;
  const float from_diagonal = t * ((0.15913362F - 0.05256880F * t2) +
                                   t4 * ((0.02867033F - 0.01354934F * t2) + t4 * 0.00331419F));
  return 0.5F - std::copysign(0.25F + std::copysign(0.125F - from_diagonal, y), x);
}

/// The shares of four points in a Catmull-Rom spline, at `t` from the second to the third, times
/// `gain`. Straight lines would have corners, which a circling tone turns into a buzz.
inline std::array<float, 4> spline_shares(float t, float gain) {
  const float before = (t - 1) * gain;
  const float bend = t * before / 2;
  return {bend * (1 - t), bend * (3 * t - 2) - before, bend * (1 - 3 * t) + t * gain, bend * t};
}

}  // namespace

Result<void> check_hrtf(const Hrtf& hrtf) {
  if (!std::ranges::all_of(hrtf.filters, in_range)) {
    return fail(
        Errc::bad_argument,
        fmt::format("the HRTF's filters have a tap that is not from -{0} to {0}", max_value));
  }
  if (hrtf.rings.empty() || hrtf.rings.front().elevation_degrees != -90 ||
      hrtf.rings.back().elevation_degrees != 90) {
    return fail(Errc::bad_argument, "the HRTF's rings must start at -90 degrees and end at 90");
  }
  float below = -91;
  for (const Hrtf::Ring& ring : hrtf.rings) {
    if (!(ring.elevation_degrees >= below + 1)) {
      return fail(Errc::bad_argument,
                  fmt::format("the HRTF's ring at {} degrees follows one at {}; each must be at "
                              "least a degree above the last",
                              ring.elevation_degrees, below));
    }
    if (auto checked = check_ring(ring); !checked) return checked;
    below = ring.elevation_degrees;
  }
  return {};
}

HrtfTable::Point HrtfTable::to_point(const std::array<Hrtf::Ear, 2>& ears, int rate) {
  Point point{};
  for (std::size_t ear = 0; ear < 2; ++ear) {
    std::ranges::copy(ears[ear].weights, &point[ear * Hrtf::filter_count]);
    point[first_delay + ear] = ears[ear].delay_seconds * static_cast<float>(rate);
  }
  return point;
}

HrtfTable::HrtfTable(const Hrtf& hrtf, int rate)
    : filters_{convert_filters(hrtf, rate)},
      longest_delay_{Hrtf::longest_delay_seconds * static_cast<float>(rate)} {
  for (const Hrtf::Ring& ring : hrtf.rings) {
    const float radians = ring.elevation_degrees * degree;
    const float height = height_of(std::sin(radians), std::max(std::cos(radians), 0.0F));
    if (!rings_.empty()) rings_.back().inverse_gap = 1 / (height - rings_.back().height);
    rings_.push_back({.height = height,
                      .count = static_cast<float>(ring.points.size()),
                      .first = static_cast<std::uint32_t>(points_.size())});
    const std::size_t count = ring.points.size();
    for (std::size_t i = count - 1; i < 2 * count + 3; ++i) {
      points_.push_back(to_point(ring.points[i % count], rate));
    }
  }
  // Straight up lands on the top ring, which then needs one above it to blend with.
  rings_.push_back({.height = 3, .count = 1, .first = rings_.back().first});
  std::uint8_t below = 0;
  for (int step = 0; step <= height_steps; ++step) {
    if (rings_[below + 1].height <= static_cast<float>(step) * 2 / height_steps) ++below;
    ring_below_[step] = below;
  }
  const Hrtf::Ear centre = head_centre(hrtf);
  centre_ = to_point({centre, centre}, rate);
}

void HrtfTable::look_up(Vec3 direction, EarResponses& out) const noexcept {
  if (!std::isfinite(dot(direction, direction))) direction = {};
  const auto [x, y, z] = direction;
  const float level_squared = x * x + y * y;
  const float length_squared = level_squared + z * z;
  const float azimuth = azimuth_of(x, y);
  const float height = height_of(z, std::sqrt(level_squared));

  std::size_t below = ring_below_[static_cast<int>(height * (height_steps / 2.0F))];
  below += static_cast<std::size_t>(height >= rings_[below + 1].height);
  const Ring& low = rings_[below];
  const Ring& high = rings_[below + 1];
  const float up = (height - low.height) * low.inverse_gap;
  const auto low_index = static_cast<int>(azimuth * low.count);
  const auto high_index = static_cast<int>(azimuth * high.count);
  const auto a = spline_shares(azimuth * low.count - static_cast<float>(low_index), 1 - up);
  const auto b = spline_shares(azimuth * high.count - static_cast<float>(high_index), up);
  const Point* lower = &points_[low.first + low_index];
  const Point* upper = &points_[high.first + high_index];
  Point sum;
  for (std::size_t i = 0; i < sum.size(); ++i) {
    sum[i] =
        ((a[0] * lower[0][i] + a[1] * lower[1][i]) + (a[2] * lower[2][i] + a[3] * lower[3][i])) +
        ((b[0] * upper[0][i] + b[1] * upper[1][i]) + (b[2] * upper[2][i] + b[3] * upper[3][i]));
  }
  if (length_squared < head_edge * head_edge) {
    const float outside = std::sqrt(length_squared) / head_edge;
    for (std::size_t i = 0; i < sum.size(); ++i)
      sum[i] = centre_[i] + outside * (sum[i] - centre_[i]);
  }

  for (std::size_t ear = 0; ear < 2; ++ear) {
    std::memcpy(out.weights[ear].data(), &sum[ear * Hrtf::filter_count], sizeof out.weights[ear]);
    // A spline can overshoot.
    out.delays[ear] = std::clamp(sum[first_delay + ear], 0.0F, longest_delay_);
  }
}

}  // namespace earshot

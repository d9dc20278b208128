#include "mixer/spatial/hrtf_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mixer/dsp/filter_design.hpp"

namespace earshot {
namespace {

constexpr std::size_t max_ring_points = 1440;
/// No head comes near this, and it keeps the mixer's sums finite.
constexpr float max_value = 1000;
/// The length of a direction at which a sound is wholly outside the head.
constexpr float head_edge = 0.9F;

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

EarResponses to_responses(const std::array<Hrtf::Ear, 2>& ears, int rate) {
  const auto frames = static_cast<float>(rate);
  return {{ears[0].weights, ears[1].weights},
          {ears[0].delay_seconds * frames, ears[1].delay_seconds * frames}};
}

/// The mean of both ears over the sphere. It has no direction's colour, and is close enough in
/// phase to each of them that a blend does not comb.
Hrtf::Ear mean_ear(const Hrtf& hrtf) {
  const auto height_between = [&](std::size_t a, std::size_t b) {
    const float degrees = (hrtf.rings[a].elevation_degrees + hrtf.rings[b].elevation_degrees) / 2;
    return std::sin(degrees * std::numbers::pi_v<float> / 180);
  };
  Hrtf::Ear mean;
  for (std::size_t r = 0; r < hrtf.rings.size(); ++r) {
    const float height = height_between(r, std::min(r + 1, hrtf.rings.size() - 1)) -
                         height_between(r, std::max<std::size_t>(r, 1) - 1);
    const float share = height / 4 / static_cast<float>(hrtf.rings[r].points.size());
    for (const auto& point : hrtf.rings[r].points) {
      for (const Hrtf::Ear& ear : point) {
        for (int f = 0; f < Hrtf::filter_count; ++f) mean.weights[f] += share * ear.weights[f];
        mean.delay_seconds += share * ear.delay_seconds;
      }
    }
  }
  return mean;
}

/// The angle whose tangent is `opposite / adjacent`, in turns, less an eighth of a turn. Neither
/// side is negative. It has no branch, and is within 0.002 degrees.
float angle_from_diagonal(float opposite, float adjacent) {
  const float t = (opposite - adjacent) / (opposite + adjacent + 1e-30F);
  const float t2 = t * t;
  const float t4 = t2 * t2;
  return t * ((0.15913362F - 0.05256880F * t2) +
              t4 * ((0.02867033F - 0.01354934F * t2) + t4 * 0.00331419F));
}

/// Sets `out` to the sum of the `parts`, each times its share.
template <std::size_t Count>
void blend(const std::array<const EarResponses*, Count>& parts,
           const std::array<float, Count>& shares, EarResponses& out) {
  // Summing apart from `out` shows the compiler that nothing overlaps.
  EarResponses sum;
  for (int ear = 0; ear < 2; ++ear) {
    for (int f = 0; f < Hrtf::filter_count; ++f) {
      float weight = shares[0] * parts[0]->weights[ear][f];
      for (std::size_t i = 1; i < Count; ++i) weight += shares[i] * parts[i]->weights[ear][f];
      sum.weights[ear][f] = weight;
    }
    for (std::size_t i = 0; i < Count; ++i) sum.delays[ear] += shares[i] * parts[i]->delays[ear];
  }
  out = sum;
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

HrtfTable::HrtfTable(const Hrtf& hrtf, int rate) : filters_{convert_filters(hrtf, rate)} {
  for (const Hrtf::Ring& ring : hrtf.rings) {
    const float elevation = (ring.elevation_degrees + 90) / 360;
    if (!rings_.empty()) rings_.back().inverse_gap = 1 / (elevation - rings_.back().elevation);
    rings_.push_back({.elevation = elevation,
                      .count = static_cast<float>(ring.points.size()),
                      .first = static_cast<std::uint32_t>(points_.size())});
    for (std::size_t i = 0; i < ring.points.size() + 2; ++i) {
      points_.push_back(to_responses(ring.points[i % ring.points.size()], rate));
    }
  }
  // Straight up lands on the top ring, which then needs one above it to blend with.
  rings_.push_back({.elevation = 1, .count = 1, .first = rings_.back().first});
  std::uint8_t below = 0;
  for (int step = 0; step <= elevation_steps; ++step) {
    if (rings_[below + 1].elevation <= static_cast<float>(step) / (2 * elevation_steps)) ++below;
    ring_below_[step] = below;
  }
  const Hrtf::Ear mean = mean_ear(hrtf);
  centre_ = to_responses({mean, mean}, rate);
}

void HrtfTable::look_up(Vec3 direction, EarResponses& out) const noexcept {
  const auto [x, y, z] = direction;
  const float level_squared = x * x + y * y;
  const float length_squared = level_squared + z * z;
  if (!std::isfinite(length_squared)) {
    out = centre_;
    return;
  }
  const float from_side = 0.125F - angle_from_diagonal(std::abs(x), std::abs(y));
  const float azimuth = 0.5F - std::copysign(0.25F + std::copysign(from_side, y), x);
  const float tilt = 0.125F + angle_from_diagonal(std::abs(z), std::sqrt(level_squared));
  const float elevation = 0.25F + std::copysign(tilt, z);

  std::size_t below = ring_below_[static_cast<int>(elevation * (2 * elevation_steps))];
  below += static_cast<std::size_t>(elevation >= rings_[below + 1].elevation);
  const Ring& low = rings_[below];
  const Ring& high = rings_[below + 1];
  const float up = (elevation - low.elevation) * low.inverse_gap;
  const auto low_index = static_cast<int>(azimuth * low.count);
  const auto high_index = static_cast<int>(azimuth * high.count);
  const float low_turn = (azimuth * low.count - static_cast<float>(low_index)) * (1 - up);
  const float high_turn = (azimuth * high.count - static_cast<float>(high_index)) * up;
  const EarResponses* lower = &points_[low.first + low_index];
  const EarResponses* upper = &points_[high.first + high_index];
  blend<4>({lower, lower + 1, upper, upper + 1},
           {1 - up - low_turn, low_turn, up - high_turn, high_turn}, out);

  if (length_squared < head_edge * head_edge) {
    const float outside = std::sqrt(length_squared) / head_edge;
    blend<2>({&out, &centre_}, {outside, 1 - outside}, out);
  }
  // Rounding can leave a share just below zero.
  for (float& delay : out.delays) delay = std::max(delay, 0.0F);
}

}  // namespace earshot

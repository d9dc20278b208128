#include "performance/chunks/thinning.hpp"

#include <cmath>

namespace earshot::song {
namespace {

constexpr Seconds unit{Chunk::point_unit_ms / 1e3};
/// A value that stays for this long is sent as finely as ever, so no note is left out of tune.
constexpr Seconds settling{0.25};

std::vector<Chunk::Point> points_of(const Curve& curve, Control control, const Chunk& chunk,
                                    const CurveDetail& detail) {
  const int end = chunk.span * Chunk::span_unit_ms / Chunk::point_unit_ms;
  std::vector<Chunk::Point> points;
  for (int at = 0; at < end;) {
    // A change moves back to the grid, so that it never comes after a note that it was meant for.
    const Seconds until = chunk.start() + (at + 1) * unit - Seconds{1e-7};
    const Seconds next_change = curve.next_change(until);
    const float value = curve.at(until);
    const float slack = level_slack(control) * (next_change > until + settling ? 1 : detail.slack);
    if (points.empty() ||
        std::abs(exact_level(control, value) - static_cast<float>(points.back().level)) >= slack)
      points.push_back({at, nearest_level(control, value)});
    const double next = (next_change - chunk.start()) / unit + 1e-6;
    at = std::max(at + detail.gap, static_cast<int>(std::min<double>(next, end)));
  }
  return points;
}

}  // namespace

std::map<Control, std::vector<Chunk::Point>> thinned(const Controls& controls, const Chunk& chunk,
                                                     const CurveDetail& detail) {
  std::map<Control, std::vector<Chunk::Point>> curves;
  for (const Control control : controls_in(controls)) {
    if (!detail.has_rare && !is_common(control)) continue;
    std::vector<Chunk::Point> points =
        points_of(curve_of(controls, control), control, chunk, detail);
    if (points.size() > 1 || points[0].level != resting_level(control))
      curves.emplace(control, std::move(points));
  }
  return curves;
}

}  // namespace earshot::song

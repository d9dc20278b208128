#include "grid.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace earshot::sofa {
namespace {

constexpr double degree = std::numbers::pi / 180;
/// The finest grid has a point every 5 degrees, which bounds the time that a fit takes.
constexpr int max_ring_points = 72;
constexpr std::size_t max_rings = 37;
constexpr double widest_gap_degrees = 10;

/// The measured azimuths in turns, for each elevation in degrees.
using MeasuredRings = std::map<double, std::vector<double>>;

MeasuredRings find_rings(std::span<const Vec3> measured) {
  MeasuredRings rings{{-90, {}}, {90, {}}};
  for (const Vec3 each : measured) {
    const double elevation = std::atan2(each.z, std::hypot(each.x, each.y)) / degree;
    rings[std::round(elevation * 2) / 2].push_back(std::atan2(each.x, each.y) / degree / 360);
  }
  const auto too_close = [](const auto& low, const auto& high) {
    return high.first - low.first < 1;
  };
  if (rings.size() > max_rings || std::ranges::adjacent_find(rings, too_close) != rings.end()) {
    rings.clear();
    for (int elevation = -90; elevation <= 90; elevation += 5) rings[elevation] = {};
  }
  return rings;
}

int ring_size(double elevation, std::span<const double> azimuths = {}) {
  if (std::abs(elevation) == 90) return 1;
  const int usual =
      4 * std::max(
              1, static_cast<int>(std::lround(max_ring_points * std::cos(elevation * degree) / 4)));
  // The fewest evenly spaced points that include every measured one, if that is not too many.
  for (int count = usual / 2; count <= max_ring_points && !azimuths.empty(); ++count) {
    const auto is_on_a_point = [count](double turns) {
      return std::abs(std::remainder(turns * 360, 360.0 / count)) < 0.25;
    };
    if (std::ranges::all_of(azimuths, is_on_a_point)) return count;
  }
  return usual;
}

std::vector<Grid::Ring> choose_rings(std::span<const Vec3> measured) {
  std::vector<Grid::Ring> rings;
  double below = -90;
  for (const auto& [elevation, azimuths] : find_rings(measured)) {
    const auto parts = static_cast<int>(std::ceil((elevation - below) / widest_gap_degrees));
    for (int part = 1; part < parts; ++part) {
      const double between = below + (elevation - below) * part / parts;
      rings.push_back({static_cast<float>(between), ring_size(between)});
    }
    rings.push_back({static_cast<float>(elevation), ring_size(elevation, azimuths)});
    below = elevation;
  }
  return rings;
}

/// The share of the sphere that is nearer to ring `r` than to the others.
double ring_area(std::span<const Grid::Ring> rings, std::size_t r) {
  const auto height_toward = [&](std::size_t other) {
    return std::sin((rings[r].elevation_degrees + rings[other].elevation_degrees) / 2 * degree);
  };
  return (height_toward(std::min(r + 1, rings.size() - 1)) - height_toward(r == 0 ? 0 : r - 1)) / 2;
}

std::size_t nearest(std::span<const Vec3> measured, Vec3 point) {
  std::size_t best = 0;
  float least = 4;
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const Vec3 gap = measured[i] - point;
    if (dot(gap, gap) >= least) continue;
    least = dot(gap, gap);
    best = i;
  }
  return best;
}

}  // namespace

Vec3 to_direction(double azimuth_degrees, double elevation_degrees) {
  const double level = std::cos(elevation_degrees * degree);
  return {static_cast<float>(level * std::sin(azimuth_degrees * degree)),
          static_cast<float>(level * std::cos(azimuth_degrees * degree)),
          static_cast<float>(std::sin(elevation_degrees * degree))};
}

Grid make_grid(std::span<const Vec3> measured) {
  Grid grid{.rings = choose_rings(measured)};
  std::vector<Grid::Source> nearest_to_point;
  std::map<std::size_t, double> areas;
  for (std::size_t r = 0; r < grid.rings.size(); ++r) {
    const auto [elevation, count] = grid.rings[r];
    for (int i = 0; i < count; ++i) {
      grid.points.push_back(to_direction(360.0 * i / count, elevation));
      nearest_to_point.push_back({nearest(measured, grid.points.back()),
                                  static_cast<float>(ring_area(grid.rings, r) / count)});
      areas[nearest_to_point.back().index] = 0;
    }
  }

  // A gap in the measurements is left out, or the few at its edge would outweigh the rest.
  const double spacing = std::sqrt(4 * std::numbers::pi / static_cast<double>(areas.size()));
  double total = 0;
  for (std::size_t p = 0; p < grid.points.size(); ++p) {
    const auto [index, area] = nearest_to_point[p];
    if (length(measured[index] - grid.points[p]) > spacing) continue;
    areas[index] += area;
    total += area;
  }
  for (const auto& [index, area] : areas) {
    grid.sources.push_back({index, static_cast<float>(area / total)});
  }
  return grid;
}

}  // namespace earshot::sofa

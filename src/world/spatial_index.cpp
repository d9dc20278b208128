#include "world/spatial_index.hpp"

#include <algorithm>

#include "core/prefetch.hpp"

namespace earshot {
namespace {

constexpr float smallest_cell = 4;
constexpr float cell_growth = 1.5F;
constexpr std::size_t most_grids = 48;  // The last is wider than any range.

}  // namespace

std::uint32_t SpatialIndex::grid_for(float radius) {
  float size = smallest_cell;
  while (size < radius) size *= cell_growth;
  const auto found = std::ranges::find(grids_, size, &Grid::cell_size);
  if (found != grids_.end()) return static_cast<std::uint32_t>(found - grids_.begin());
  grids_.reserve(most_grids);  // Locations point into the grids.
  grids_.push_back({size});
  return static_cast<std::uint32_t>(grids_.size() - 1);
}

void SpatialIndex::place(std::uint32_t item, Vec3 centre, float radius, std::uint64_t layer) {
  if (item >= locations_.size()) locations_.resize(item + 1);
  Location& location = locations_[item];
  const std::uint32_t grid = location.cell != nullptr ? location.grid : grid_for(radius);
  const CellKey key = grids_[grid].key(centre) + layer * next_layer;
  if (location.cell != nullptr && location.key == key) {
    (*location.cell)[location.position].centre = centre;
    return;
  }
  remove(item);
  grids_[grid].largest_radius = std::max(grids_[grid].largest_radius, radius);
  std::vector<Sphere>& cell = grids_[grid].cells[key];
  location = {&cell, key, grid, static_cast<std::uint32_t>(cell.size())};
  cell.push_back({centre, radius * radius, item});
}

void SpatialIndex::gather_cells(Vec3 point, std::uint64_t layer) {
  near_cells_.clear();
  for (const Grid& grid : grids_) {
    const double reach = grid.largest_radius;
    const CellKey last_column = grid.cell(point.x + reach);
    const CellKey first_row = grid.cell(point.y - reach);
    const CellKey last_row = grid.cell(point.y + reach);
    for (CellKey column = grid.cell(point.x - reach); column <= last_column; ++column) {
      for (CellKey row = first_row; row <= last_row; ++row) {
        const CellKey key = layer * next_layer + column * next_column + row;
        if (const auto cell = grid.cells.find(key); cell != grid.cells.end())
          near_cells_.emplace_back(cell->second);
      }
    }
  }
}

std::span<const std::uint32_t> SpatialIndex::holding(Vec3 point, std::uint64_t layer) {
  gather_cells(point, layer);
  // In a large world each cell is a cache miss, and prefetching makes the misses overlap.
  for (const std::span<const Sphere> cell : near_cells_) prefetch(cell.data(), cell.size_bytes());
  std::size_t count = 0;
  for (const std::span<const Sphere> cell : near_cells_) {
    if (found_.size() < count + cell.size()) found_.resize(2 * (count + cell.size()));
    // Whether a sphere holds the point is unpredictable, so this loop does not branch on it.
    for (const Sphere& sphere : cell) {
      const Vec3 offset = sphere.centre - point;
      found_[count] = sphere.item;
      count += dot(offset, offset) < sphere.radius_squared ? 1 : 0;
    }
  }
  return {found_.data(), count};
}

void SpatialIndex::remove(std::uint32_t item) {
  if (!holds(item)) return;
  const Location location = locations_[item];
  std::vector<Sphere>& cell = *location.cell;
  cell[location.position] = cell.back();
  locations_[cell.back().item].position = location.position;
  cell.pop_back();
  if (cell.empty()) grids_[location.grid].cells.erase(location.key);
  locations_[item] = {};
}

}  // namespace earshot

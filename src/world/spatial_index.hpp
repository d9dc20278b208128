#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "earshot/geometry.hpp"

namespace earshot {

/// Finds the spheres that hold a point. Spheres of like radius share a horizontal grid whose cells
/// are about that radius wide, so a search looks at no more than nine cells of each grid in use.
class SpatialIndex {
 public:
  /// Adds or moves a sphere. Items are small numbers, and an item's radius does not change.
  void place(std::uint32_t item, Vec3 centre, float radius, std::uint64_t layer = 0);
  void remove(std::uint32_t item);
  [[nodiscard]] bool holds(std::uint32_t item) const {
    return item < locations_.size() && locations_[item].cell != nullptr;
  }

  /// The items whose spheres hold `point`, valid until the next call. Items of other layers are
  /// left out, except in the rare case that their cell has the same key.
  [[nodiscard]] std::span<const std::uint32_t> holding(Vec3 point, std::uint64_t layer = 0);

 private:
  using CellKey = std::uint64_t;
  static constexpr CellKey next_column = CellKey{1} << 32, next_layer = 0x9e3779b97f4a7c15;

  struct Sphere {
    Vec3 centre;
    float radius_squared;
    std::uint32_t item;
  };
  struct Grid {
    float cell_size = 0, largest_radius = 0;
    std::unordered_map<CellKey, std::vector<Sphere>> cells{};

    [[nodiscard]] CellKey cell(double at) const {
      constexpr double past_the_edge = 1 << 28;  // Keeps it positive, so the cast rounds down.
      return static_cast<std::int64_t>(at / cell_size + past_the_edge);
    }
    [[nodiscard]] CellKey key(Vec3 point) const {
      return cell(point.x) * next_column + cell(point.y);
    }
  };
  struct Location {
    std::vector<Sphere>* cell = nullptr;  // Null: not in the index.
    CellKey key = 0;
    std::uint32_t grid = 0, position = 0;
  };

  [[nodiscard]] std::uint32_t grid_for(float radius);
  void gather_cells(Vec3 point, std::uint64_t layer);

  std::vector<Grid> grids_;
  std::vector<Location> locations_;
  std::vector<std::span<const Sphere>> near_cells_;
  std::vector<std::uint32_t> found_;
};

}  // namespace earshot

#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "earshot/geometry.hpp"

namespace earshot {

/// Finds the spheres that hold a point. Spheres of like radius share a horizontal grid whose cells
/// are about that radius wide, so a search looks at nine cells of each grid in use.
class SpatialIndex {
 public:
  /// Adds or moves a sphere. Items are small numbers, and an item's radius does not change.
  void place(std::uint32_t item, Vec3 centre, float radius);
  void remove(std::uint32_t item);
  [[nodiscard]] bool holds(std::uint32_t item) const {
    return item < locations_.size() && locations_[item].cell != nullptr;
  }

  template <class Visit>
  void for_each_holding(Vec3 point, const Visit& visit) const {
    for (const Grid& grid : grids_) {
      const CellKey middle = grid.key(point);
      for (const CellKey column : {middle - next_column, middle, middle + next_column}) {
        for (const CellKey key : {column - 1, column, column + 1}) {
          const auto cell = grid.cells.find(key);
          if (cell == grid.cells.end()) continue;
          for (const Sphere& sphere : cell->second) {
            const Vec3 offset = sphere.centre - point;
            if (dot(offset, offset) < sphere.radius_squared) visit(sphere.item);
          }
        }
      }
    }
  }

 private:
  using CellKey = std::int64_t;
  static constexpr CellKey next_column = CellKey{1} << 32;

  struct Sphere {
    Vec3 centre;
    float radius_squared;
    std::uint32_t item;
  };
  struct Grid {
    float cell_size;
    std::unordered_map<CellKey, std::vector<Sphere>> cells;

    [[nodiscard]] CellKey key(Vec3 point) const {
      const auto cell = [this](double at) {
        return static_cast<CellKey>(std::floor(at / cell_size));
      };
      return cell(point.x) * next_column + cell(point.y);
    }
  };
  struct Location {
    std::vector<Sphere>* cell = nullptr;  // Null: not in the index.
    CellKey key = 0;
    std::uint32_t grid = 0, position = 0;
  };

  [[nodiscard]] std::uint32_t grid_for(float radius);

  std::vector<Grid> grids_;
  std::vector<Location> locations_;
};

}  // namespace earshot

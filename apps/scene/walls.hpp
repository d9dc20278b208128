#pragma once

#include <algorithm>
#include <map>

#include "earshot/server.hpp"

namespace earshot::apps {

/// A scene's stand-in for level geometry: upright walls of endless height.
class Walls {
 public:
  static constexpr std::size_t most = 1000;
  struct Wall {
    Vec3 from, to;
    Hearing hearing;
  };

  [[nodiscard]] std::size_t size() const { return walls_.size(); }
  [[nodiscard]] const std::map<int, Wall>& all() const { return walls_; }
  int add(const Wall& wall) { return walls_.emplace(++last_id_, wall).first->first; }
  void remove(int id) { walls_.erase(id); }

  [[nodiscard]] Hearing between(Vec3 listener, Vec3 sound) const {
    const auto separates = [](Vec3 from, Vec3 to, Vec3 a, Vec3 b) {
      return (cross(to - from, a - from).z > 0) != (cross(to - from, b - from).z > 0);
    };
    Hearing hearing;
    for (const auto& [id, wall] : walls_) {
      if (!separates(wall.from, wall.to, listener, sound) ||
          !separates(listener, sound, wall.from, wall.to))
        continue;
      hearing = {hearing.audible && wall.hearing.audible, hearing.volume * wall.hearing.volume,
                 std::min(hearing.cutoff, wall.hearing.cutoff)};
    }
    return hearing;
  }

 private:
  std::map<int, Wall> walls_;
  int last_id_ = 0;
};

}  // namespace earshot::apps

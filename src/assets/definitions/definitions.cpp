#include "earshot/definitions.hpp"

#include <algorithm>
#include <cmath>

namespace earshot {

float ParameterCurve::at(std::optional<float> x) const {
  if (!x || !(*x > points.front().x)) return points.front().y;
  const auto after = std::ranges::upper_bound(points, *x, {}, &Point::x);
  if (after == points.end()) return points.back().y;
  const Point before = after[-1];
  return std::lerp(before.y, after->y, (*x - before.x) / (after->x - before.x));
}

const SoundDefinition* Definitions::find(const AssetName& name) const {
  const auto found = by_key_.find(name.key());
  return found != by_key_.end() ? &sounds_[found->second] : nullptr;
}

}  // namespace earshot

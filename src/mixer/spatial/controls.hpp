#pragma once

#include <array>
#include <atomic>

#include "earshot/geometry.hpp"
#include "mixer/dsp/filters.hpp"
#include "mixer/dsp/slide.hpp"

namespace earshot {

struct AtomicVector {
  std::atomic<float> x, y, z;

  void store(Vec3 v) {
    x.store(v.x, std::memory_order_relaxed);
    y.store(v.y, std::memory_order_relaxed);
    z.store(v.z, std::memory_order_relaxed);
  }
  [[nodiscard]] Vec3 load() const {
    return {x.load(std::memory_order_relaxed), y.load(std::memory_order_relaxed),
            z.load(std::memory_order_relaxed)};
  }
};

/// Counts the game's updates. It wraps around.
using UpdateNumber = std::uint32_t;

/// Whether `update` is one that the game thread is still making, or made after `published`.
[[nodiscard]] inline bool is_after(UpdateNumber update, UpdateNumber published) {
  constexpr UpdateNumber most_ahead = 1 << 16;
  return update - published - 1 < most_ahead;
}

/// A position and its last two values. A block reads every position as of one update, so the
/// listener and the emitters move together even while the game thread is moving them again.
class VersionedPoint {
 public:
  void reset(Vec3 at, UpdateNumber published) {
    for (Version& version : versions_) {
      version.at.store(at);
      version.update.store(published, std::memory_order_relaxed);
    }
  }

  void store(Vec3 at, UpdateNumber update) {
    unsigned index = newest_.load(std::memory_order_relaxed);
    if (versions_[index].update.load(std::memory_order_relaxed) != update) {
      index = index == 2 ? 0 : index + 1;
      versions_[index].update.store(update, std::memory_order_relaxed);
    }
    versions_[index].at.store(at);
    newest_.store(index, std::memory_order_release);
  }

  [[nodiscard]] Vec3 load(UpdateNumber published) const {
    unsigned index = newest_.load(std::memory_order_acquire);
    for (int older = 0; older < 2; ++older) {
      if (!is_after(versions_[index].update.load(std::memory_order_relaxed), published)) break;
      index = index == 0 ? 2 : index - 1;
    }
    return versions_[index].at.load();
  }

 private:
  struct Version {
    AtomicVector at;
    std::atomic<UpdateNumber> update;
  };

  std::atomic<unsigned> newest_{0};
  std::array<Version, 3> versions_{};
};

/// What the game thread may change about a sound's place at any time. The latest value wins.
struct SpatialControls {
  VersionedPoint at;  ///< Its meaning depends on the `Placing`.
  std::atomic<float> muffle_gain{1}, cutoff{unfiltered}, reverb{1};
  SlideOrder gain;
  std::atomic<UpdateNumber> jumped_in{0};  ///< The last update in which `at` jumped.
  AtomicVector direction{};                ///< Of the cone.
};

}  // namespace earshot

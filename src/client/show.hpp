#pragma once

#include "client/ensemble.hpp"
#include "core/token_bucket.hpp"
#include "protocol/performance.hpp"

namespace earshot {

/// What this client hears of one performance.
class Show {
 public:
  struct Surroundings {
    Ears ears;
    DistanceCurve curve{};
    std::optional<Vec3> host_place;  ///< Of the performer's entity.
    bool muted = false;
    Time elapsed{0};  ///< Since the last update.
  };

  /// How many more sounds one performer may have this client load.
  using Loads = std::shared_ptr<TokenBucket>;
  [[nodiscard]] static Loads new_loads();

  Show(Sampler& sampler, const protocol::ShowBegun& begun, Loads loads);
  Show(const Show&) = delete;
  Show& operator=(const Show&) = delete;
  virtual ~Show() = default;

  void move(const protocol::Spot& spot) { begun_.spot = spot; }
  void update(const Surroundings& surroundings);
  /// Fades its notes. It is then dropped, and takes no more updates.
  void fade_out();

  [[nodiscard]] const protocol::ShowBegun& begun() const { return begun_; }
  [[nodiscard]] float level() const { return ensemble_ ? ensemble_->level() : 0; }

 protected:
  /// Makes `ensemble_`, as the show begins or is no longer muted.
  virtual void open() = 0;
  /// Gives `ensemble_`, if there is one, the notes that are due.
  virtual void feed() = 0;

  /// Whether loads are within this performer's share, and the cache has room for more.
  [[nodiscard]] bool may_load(int sounds = 1);
  [[nodiscard]] int voices() const { return 2 * begun_.budget.voices; }  // Releases take some.

  Sampler& sampler_;
  std::optional<Ensemble> ensemble_;

 private:
  [[nodiscard]] Ensemble::Placement placement(const Surroundings& surroundings);

  protocol::ShowBegun begun_;
  Vec3 at_;
  Loads loads_;
  bool is_audible_ = true;
};

}  // namespace earshot

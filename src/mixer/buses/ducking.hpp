#pragma once

#include "buses/bus_tree.hpp"
#include "mixer/dsp/block.hpp"
#include "mixer/dsp/ramp.hpp"

namespace earshot {

/// The gain of one `Ducking`.
class Ducker {
 public:
  Ducker(const Ducking& setup, int rate);

  /// The index of the bus to duck under.
  [[nodiscard]] std::size_t key() const { return key_; }
  /// Takes the power of that bus's last block.
  [[nodiscard]] float follow(float power) noexcept;

 private:
  std::size_t key_;
  float volume_, threshold_;
  double down_, up_;
  int hold_blocks_, blocks_left_ = 0;
  Ramp depth_{0, 0};
};

/// The gain of the soundtrack under performances. Music has rests and soft passages, so this is far
/// slower to let go than a `Ducker`.
class GivingWay {
 public:
  explicit GivingWay(int rate);

  /// Takes the power of the last block of performances, as the player hears it.
  [[nodiscard]] float follow(const Ducking& setup, float power) noexcept;

 private:
  int rate_;
  float smoothing_;
  int hold_blocks_, blocks_left_ = 0;
  float power_ = 0;
  Ramp depth_{0, 0};
};

/// Turns everything else down by just enough to keep dialogue a margin above it.
class DialogueLead {
 public:
  explicit DialogueLead(int rate);

  struct Levels {
    float dialogue, others;  ///< Powers.
    float nearness;          ///< The gain of distance and occlusion on the nearest speaker.
    float volume;            ///< The player's volume for dialogue, against that of the others.
  };
  /// Takes this block's levels, and returns the gain for the others.
  [[nodiscard]] float follow(const Levels& levels, float lead_db) noexcept;

 private:
  void follow_dialogue(const Levels& levels) noexcept;

  float fast_, medium_, slow_;  // Shares for one block.
  float recovery_db_;           // In one block.
  int hold_blocks_, blocks_left_ = 0;
  float dialogue_ = 0, others_ = 0;  // Powers. The dialogue's leaves out the gaps between words.
  float deepest_db_ = 0, reduction_db_ = 0;
};

}  // namespace earshot

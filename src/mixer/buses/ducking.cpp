#include "mixer/buses/ducking.hpp"

namespace earshot {
namespace {

int blocks_in(double seconds, int rate) {
  return static_cast<int>(std::ceil(seconds * rate / block_frames));
}

double slope_for(Time time, int rate) { return 1 / std::max(Seconds{time}.count() * rate, 1.0); }

float power_in_decibels(float power) { return to_decibels(power) / 2; }

// These powers are of dialogue at arm's length. Under -55 dB is silence, and a line is taken to be
// at -32 dB until it shows otherwise, so that its first breath does not mute the game.
constexpr float faintest_dialogue = 3.2e-6F, usual_dialogue = 6.3e-4F;
// A speaker who is this far down is near enough to be made clear. From half that gain, nothing
// could make the words clear without silencing the game, so nothing is turned down.
constexpr float near_enough = 0.16F;
constexpr float greatest_depth_db = 45;
constexpr double recovery_db_per_second = 30;

}  // namespace

Ducker::Ducker(const Ducking& setup, int rate)
    : key_{index_of(setup.under).value_or(master_index)},
      volume_{setup.volume},
      threshold_{from_decibels(2 * setup.threshold_db)},
      down_{slope_for(setup.attack, rate)},
      up_{slope_for(setup.release, rate)},
      hold_blocks_{blocks_in(0.1, rate)} {}

float Ducker::follow(float power) noexcept {
  // The hold bridges the gaps between syllables.
  blocks_left_ = power > threshold_ ? hold_blocks_ : std::max(blocks_left_ - 1, 0);
  depth_.slope = blocks_left_ > 0 ? down_ : -up_;
  depth_.advance(block_frames);
  return std::lerp(1.0F, volume_, static_cast<float>(depth_.level));
}

GivingWay::GivingWay(int rate)
    : rate_{rate}, smoothing_{share_per_block(0.1, rate)}, hold_blocks_{blocks_in(3, rate)} {}

float GivingWay::follow(const Ducking& setup, float power) noexcept {
  // The floor keeps a power that decays out of the denormals.
  power_ = std::max(std::lerp(power_, power, smoothing_), 1e-12F);
  if (power == 0 && depth_.level == 0) return 1;
  // With one threshold, a performer who is just at it would switch the music on and off.
  constexpr float hysteresis_db = 10;
  const float threshold_db = setup.threshold_db - (depth_.level > 0 ? hysteresis_db : 0);
  blocks_left_ =
      power_ > from_decibels(2 * threshold_db) ? hold_blocks_ : std::max(blocks_left_ - 1, 0);
  depth_.slope =
      blocks_left_ > 0 ? slope_for(setup.attack, rate_) : -slope_for(setup.release, rate_);
  depth_.advance(block_frames);
  // The square makes the music's return begin too softly to be noticed in a long rest.
  const auto open = static_cast<float>(1 - depth_.level);
  return std::lerp(setup.volume, 1.0F, open * open);
}

DialogueLead::DialogueLead(int rate)
    : fast_{share_per_block(0.005, rate)},
      medium_{share_per_block(0.1, rate)},
      slow_{share_per_block(0.3, rate)},
      recovery_db_{static_cast<float>(recovery_db_per_second * block_frames / rate)},
      hold_blocks_{blocks_in(0.6, rate)} {}

void DialogueLead::follow_dialogue(const Levels& levels) noexcept {
  constexpr float gap = 0.003F;  // A block 25 dB under the line is a gap in it.
  const float power = levels.dialogue;
  const float distance = levels.nearness * levels.nearness;
  if (power > std::max(faintest_dialogue * distance, dialogue_ * gap)) {
    dialogue_ = dialogue_ == 0 ? std::max(power, usual_dialogue * distance)
                               : std::lerp(dialogue_, power, power > dialogue_ ? medium_ : slow_);
    const float reach = 2 * levels.nearness * levels.volume / near_enough - 1;
    deepest_db_ = greatest_depth_db * std::clamp(reach, 0.0F, 1.0F);
    blocks_left_ = hold_blocks_;
  } else if (blocks_left_ > 0 && --blocks_left_ == 0) {
    dialogue_ = 0;
  }
}

float DialogueLead::follow(const Levels& levels, float lead_db) noexcept {
  follow_dialogue(levels);
  const float others = levels.others;
  if (dialogue_ == 0 && reduction_db_ == 0) {
    others_ = others;
    return 1;
  }
  // The floor keeps a power that decays out of the denormals.
  others_ = std::max(std::lerp(others_, others, others > others_ ? fast_ : medium_), 1e-12F);
  const float wanted = dialogue_ > 0 ? std::clamp(power_in_decibels(others_ / dialogue_) + lead_db,
                                                  0.0F, deepest_db_)
                                     : 0;
  reduction_db_ = wanted > reduction_db_ ? std::lerp(reduction_db_, wanted, fast_)
                                         : std::max(reduction_db_ - recovery_db_, wanted);
  return from_decibels(-reduction_db_);
}

}  // namespace earshot

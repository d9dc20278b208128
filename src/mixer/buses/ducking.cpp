#include "mixer/buses/ducking.hpp"

namespace earshot {
namespace {

int blocks_in(double seconds, int rate) {
  return static_cast<int>(std::ceil(seconds * rate / block_frames));
}

double slope_for(Time time, int rate) { return 1 / std::max(Seconds{time}.count() * rate, 1.0); }

float power_in_decibels(float power) { return to_decibels(power) / 2; }

// Dialogue this quiet is far away, and turns nothing down.
constexpr float faintest_dialogue_db = -52;
constexpr float faintest_dialogue = 6.3e-6F;  // The same, as a power.
// From there, each dB of dialogue may turn the rest down by this much more.
constexpr float depth_per_db = 3;
constexpr float greatest_depth_db = 48;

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

DialogueLead::DialogueLead(int rate)
    : fast_{share_per_block(0.005, rate)},
      medium_{share_per_block(0.1, rate)},
      slow_{share_per_block(0.3, rate)},
      hold_blocks_{blocks_in(0.35, rate)} {}

void DialogueLead::follow_dialogue(float power) noexcept {
  constexpr float gap = 0.003F;  // A block 25 dB under the line is a gap in it.
  if (power > std::max(faintest_dialogue, dialogue_ * gap)) {
    dialogue_ =
        dialogue_ == 0 ? power : std::lerp(dialogue_, power, power > dialogue_ ? medium_ : slow_);
    blocks_left_ = hold_blocks_;
  } else if (blocks_left_ > 0 && --blocks_left_ == 0) {
    dialogue_ = 0;
  }
}

float DialogueLead::follow(float dialogue, float others, float lead_db) noexcept {
  follow_dialogue(dialogue);
  if (dialogue_ == 0 && reduction_db_ == 0) {
    others_ = others;
    return 1;
  }
  // The floor keeps a power that decays out of the denormals.
  others_ = std::max(std::lerp(others_, others, others > others_ ? fast_ : medium_), 1e-12F);
  float wanted = 0;
  if (dialogue_ > 0) {
    const float level = power_in_decibels(dialogue_);
    const float deepest =
        std::min((level - faintest_dialogue_db) * depth_per_db, greatest_depth_db);
    wanted = std::max(std::min(power_in_decibels(others_) + lead_db - level, deepest), 0.0F);
  }
  // Aiming a little past the mark lets the reduction reach exactly 0.
  constexpr float overshoot_db = 1;
  reduction_db_ = wanted > reduction_db_
                      ? std::lerp(reduction_db_, wanted, fast_)
                      : std::max(std::lerp(reduction_db_, wanted - overshoot_db, slow_), wanted);
  return from_decibels(-reduction_db_);
}

}  // namespace earshot

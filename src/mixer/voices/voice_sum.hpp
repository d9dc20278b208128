#pragma once

#include "mixer/voices/block_context.hpp"

namespace earshot {

/// Voices that are panned into one stereo signal, which is then placed as one sound: a performer's
/// notes. The game thread builds it and sets its controls; the rest belongs to the audio thread.
class VoiceSum {
 public:
  VoiceSum(const Emitter& emitter, Bus bus, int rate);

  /// Reads the controls, once in each block. Returns the greatest gain from here to the output.
  [[nodiscard]] float review(const BlockContext& context) noexcept;
  /// This block's `block_frames << tier` frames, to add to.
  [[nodiscard]] StereoSpan input(MixTarget& target, int tier) noexcept {
    if (!is_listed_) {
      next_ = std::exchange(target.sums, this);
      is_listed_ = true;
    }
    Tier& chosen = tiers_[tier];
    chosen.blocks_to_drain = drain_blocks_;
    return {chosen.samples[0], chosen.samples[1]};
  }
  /// Passes on what has been added to every sum. All voices must have been mixed.
  static void finish_all(const BlockContext& context, MixTarget& target) noexcept;

  SpatialControls controls;

 private:
  struct Tier {
    std::array<float*, 2> samples{};  // Each has `history_ << tier` older samples before it.
    std::array<FilterState, 2> filters{};
    int blocks_to_drain = 0;
  };

  void finish(const BlockContext& context, RowMixer& rows) noexcept;
  void mix(const Spatialiser::Pass& pass, BusInput& bus, bool on_ears, bool keeps_state) noexcept;
  void clear() noexcept;

  Bus bus_;
  int history_, drain_blocks_;
  AlignedFloats samples_;
  std::array<Tier, Submix::tiers> tiers_;
  std::int64_t reviewed_at_ = long_ago, mixed_at_ = long_ago;
  float gain_ = 0;
  bool is_listed_ = false;
  VoiceSum* next_ = nullptr;
  Spatialiser spatialiser_;
};

}  // namespace earshot

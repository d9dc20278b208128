#pragma once

#include "mixer/notes/song_effects.hpp"
#include "mixer/voices/block_context.hpp"

namespace earshot {

/// The notes of one song or performer. They are panned into one stereo signal, which is then placed
/// as one sound. The game thread builds it and sets its controls; the rest belongs to the audio
/// thread.
class NoteSum {
 public:
  NoteSum(const Emitter& emitter, Bus bus, int rate, bool has_effects);

  /// Reads the controls, once in each block. Returns false if it has already done so.
  bool review(const BlockContext& context) noexcept;
  /// The greatest gain from here to the output.
  [[nodiscard]] float gain() const { return gain_; }
  /// Whether there is more to pass on, even if no note adds to this block.
  [[nodiscard]] bool is_ringing() const;

  /// This block's `block_frames << tier` frames, to add to.
  [[nodiscard]] StereoSpan input(int tier) noexcept {
    Tier& chosen = tiers_[tier];
    chosen.blocks_to_drain = drain_blocks_;
    return {chosen.samples[0], chosen.samples[1]};
  }
  /// Null while the notes are dry.
  [[nodiscard]] SongEffects* effects() const {
    return is_wet_ || effects_gain_.to > 0 ? effects_.get() : nullptr;
  }
  /// The greatest claims get their effects. A sum that has them is favoured, so that none flutters.
  [[nodiscard]] float claim() const { return effects_ ? gain_ * (is_wet_ ? 1.2F : 1) : 0; }
  /// Fades the effects in or out.
  void set_wet(bool wet) noexcept { is_wet_ = wet; }
  /// Passes the block on. All notes must have been mixed.
  void finish(const BlockContext& context, RowMixer& rows) noexcept;

  SpatialControls controls;
  std::atomic<float> width{1};          ///< Of the effects.
  std::atomic<bool> is_stopped{false};  ///< Fades the effects out for good.
  int voices = 0;                       ///< How many of its voices have begun and not ended.

 private:
  struct Tier {
    std::array<float*, 2> samples{};  // Each has `history_ << tier` older samples before it.
    std::array<FilterState, 2> filters{};
    int blocks_to_drain = 0;
  };

  void finish_effects(const BlockContext& context, const Kernels& kernels) noexcept;
  void mix(const Spatialiser::Pass& pass, BusInput& bus, bool on_ears, bool keeps_state) noexcept;
  void clear() noexcept;

  Bus bus_;
  int history_, drain_blocks_;
  AlignedFloats samples_;
  std::array<Tier, Submix::tiers> tiers_;
  std::int64_t reviewed_at_ = long_ago, mixed_at_ = long_ago;
  float gain_ = 0;
  Sweep audible_;  // Goes to 0 while the bus is paused.
  std::unique_ptr<SongEffects> effects_;
  Sweep effects_gain_, width_;
  bool is_wet_ = true;
  Spatialiser spatialiser_;
};

}  // namespace earshot

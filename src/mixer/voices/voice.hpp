#pragma once

#include <array>
#include <utility>

#include "mixer/buses/submix.hpp"
#include "mixer/dsp/low_pass.hpp"
#include "mixer/dsp/ramp.hpp"
#include "mixer/sources/playhead.hpp"
#include "mixer/voices/voice_spec.hpp"

namespace earshot {

/// What every voice needs to know about the block being mixed.
struct BlockContext {
  struct BusState {
    float gain = 1;
    bool paused = false;
    bool reverberant = false;
    std::int64_t clock = 0;  ///< Frames for which the bus has run before this block.
  };

  int rate = 0;
  DistanceCurve curve{};
  PanLaw pan{};
  float doppler = 0;
  float glide = 0;         ///< How much of the way to its target a value moves in one block.
  double gate_frames = 0;  ///< The length of the fade that cuts or admits a voice.

  std::int64_t clock = 0;  ///< The block's first frame of output.
  std::int64_t shift = 0;  ///< Timeline minus output.
  /// The shifts of the last blocks, which virtual voices follow just as mixed ones did.
  std::array<std::int64_t, 32> past_shifts{};
  std::int64_t shifted_at = long_ago;  ///< The clock of the last block with a new shift.
  ListenerPose listener{};
  std::array<BusState, bus_count> buses{};

  /// A block older than the remembered ones gets the oldest slot.
  [[nodiscard]] std::size_t shift_slot(std::int64_t blocks_ago) const {
    const std::int64_t back = std::min(blocks_ago, std::ssize(past_shifts) - 1);
    return static_cast<std::size_t>((clock + block_frames) / block_frames - back) %
           past_shifts.size();
  }
};

/// One block's step of a value that glides to its target.
[[nodiscard]] inline float approach(float value, float target, float share) {
  const float gap = target - value;
  return std::abs(gap) < 1e-6F * std::max(std::abs(target), 1.0F) ? target : value + gap * share;
}

/// Where a block's voices go.
struct MixTarget {
  explicit MixTarget(const Kernels& chosen) : dry{chosen}, reverberant{chosen}, kernels{chosen} {}

  Submix dry, reverberant;
  StereoBuffer<Submix::longest_block> scratch;
  const Kernels& kernels;
  std::uint64_t voice_frames = 0, dropouts = 0;
};

/// One playing sound. The game thread builds it; after that only the audio thread touches it.
///
/// A voice is mixed or virtual. A virtual voice only advances its position, when reviewed.
class Voice {
 public:
  Voice(const VoiceSpec& spec, VoiceControls& controls, int rate);

  /// Called once, in the block in which the voice is due to start.
  void begin(const BlockContext& context, std::int64_t start) noexcept;
  /// Brings a virtual voice up to this block.
  void keep_time(const BlockContext& context) noexcept;
  /// Reads the controls and works out how loud the voice would be.
  void review(const BlockContext& context) noexcept;

  [[nodiscard]] bool finished() const {
    return playhead_.at_end() || (ending_ && fade_.level == 0) || (cut_ && gate_.level == 0);
  }
  [[nodiscard]] bool wants_mixing() const { return wants_mixing_; }
  [[nodiscard]] bool admitted() const { return admitted_; }
  /// Whether the voice will still sound after this block, and so counts against the caps.
  [[nodiscard]] bool lasts(const BlockContext& context) const;
  /// Computes `rank`. Call it after `review`.
  void update_rank() noexcept;
  /// Greater wins: by priority, then by loudness.
  [[nodiscard]] std::uint64_t rank() const { return rank_; }
  [[nodiscard]] VoiceGroup* group() const { return group_; }

  [[nodiscard]] bool is_own() const { return standing_ == Rank::own; }
  [[nodiscard]] bool is_exempt() const { return standing_ == Rank::exempt; }
  [[nodiscard]] Bus bus() const { return bus_; }
  [[nodiscard]] float loudness() const { return std::max(target_gain_.left, target_gain_.right); }
  /// The block's first frame, on the clock that the voice's start and release use.
  [[nodiscard]] std::int64_t now(const BlockContext& context) const {
    return context.clock + (timing_ == VoiceClock::output ? 0 : context.shift);
  }
  [[nodiscard]] bool is_fresh() const { return fresh_; }
  /// Infinite for a loop.
  [[nodiscard]] double frames_left() const;

  /// Lets a virtual voice be mixed from this block on.
  void admit() noexcept;
  /// Keeps a virtual voice silent, or fades a mixed voice out.
  void refuse() noexcept;
  /// Like `refuse`, but a voice that is not a loop is never mixed again.
  void evict() noexcept;

  /// Mixes one block. Returns false if the voice has become virtual.
  [[nodiscard]] bool mix(const BlockContext& context, MixTarget& target) noexcept;
  /// Most voices, in most blocks, only change their gain. For those voices this does all that `mix`
  /// would, but leaves the kernel's job to the caller.
  [[nodiscard]] bool plan_steady_block(const BlockContext& context, MixTarget& target,
                                       MixJob& job) noexcept;

 private:
  /// Where the gliding values go from and to in one block.
  struct Sweep {
    StereoGain gain_from, gain_to;
    double step_from = 0, step_to = 0;
    float cutoff_from = 0;
    float wet_from = 0, wet_to = 0;
    int tier_from = 0, tier_to = 0;
  };

  [[nodiscard]] std::int64_t clock_of(const BlockContext& context) const;
  [[nodiscard]] int frames_until_release(const BlockContext& context) const {
    const std::int64_t at = controls_->release_at.load(std::memory_order_acquire);
    const std::int64_t first = now(context);
    return at >= first + block_frames ? block_frames
           : at <= first              ? 0
                                      : static_cast<int>(at - first);
  }
  [[nodiscard]] std::int64_t shift_of(std::int64_t timeline_shift) const {
    return (timing_ == VoiceClock::timeline ? timeline_shift : 0) +
           controls_->lag.load(std::memory_order_relaxed);
  }
  void follow_shift(std::int64_t timeline_shift) noexcept {
    const std::int64_t shift = shift_of(timeline_shift);
    lag_ += static_cast<double>(shift - std::exchange(shift_, shift));
  }
  [[nodiscard]] StereoSpan output(const BlockContext& context, MixTarget& target, int tier) const {
    return (context.buses[static_cast<int>(bus_)].reverberant ? target.reverberant : target.dry)
        .tier(tier);
  }
  /// The gain at one level of `fade_`.
  [[nodiscard]] float faded(double level) const noexcept;
  void review_place(const BlockContext& context) noexcept;
  void count_for_emitter(std::int64_t clock) noexcept;
  void run_silently(const BlockContext& context, std::int64_t frames) noexcept;
  void release(const BlockContext& context) noexcept;
  void report(VoiceState state) noexcept;
  [[nodiscard]] double catch_up(const BlockContext& context, double frames) noexcept;
  [[nodiscard]] Sweep sweep(const BlockContext& context) noexcept;
  void steer_gate(const BlockContext& context, const Sweep& sweep, MixTarget& target) noexcept;
  void mix_span(const BlockContext& context, const Sweep& sweep, int begin, int end,
                MixTarget& target) noexcept;
  void mix_shaped(const BlockContext& context, const Sweep& sweep, int tier, int begin, int end,
                  MixTarget& target) noexcept;
  void resample(const Kernels& kernels, const Sweep& sweep, int tier, int begin, int end,
                StereoGain from, StereoGain to, StereoSpan out) noexcept;

  Playhead playhead_;
  Source* source_ = nullptr;
  VoiceControls* controls_ = nullptr;
  VoiceGroup* group_ = nullptr;
  std::optional<Falloff> falloff_;
  std::optional<ConeShape> cone_;
  DopplerTracker doppler_;
  double unit_step_ = 0;  // Stored samples per output frame, at pitch 1.
  float unit_band_ = 0;   // The source's bandwidth divided by the output's, at pitch 1.

  StereoGain gain_, target_gain_;
  float pitch_ = 1, target_pitch_ = 1;
  float cutoff_ = unfiltered, target_cutoff_ = unfiltered;
  LowPass low_pass_;
  Ramp fade_;        // The fades that were asked for.
  float faded_ = 1;  // The gain at the level of `fade_`, while the voice is steady.
  Ramp gate_;        // The brief fades that prevent clicks.

  std::int64_t clock_ = 0;  // The frame up to which a virtual voice has advanced.
  std::int64_t shift_ = 0;  // The timeline's shift when last seen.
  double lag_ = 0;          // Frames behind the timeline.
  std::int64_t patience_ = 0;
  std::int64_t reviewed_at_ = long_ago, frames_over_cap_ = 0;
  std::uint64_t rank_ = 0;
  const VoiceGroup::Emitter* emitter_ = nullptr;
  std::uint32_t emitter_id_ = 0, emitters_count_ = 0;  // The emitter's count when this one began.
  int first_frame_ = 0;  // The frame within its first block at which the voice starts.
  std::int16_t priority_ = 0;
  Bus bus_ = Bus::effects;
  std::int8_t tier_ = 0;
  VoiceState state_ = VoiceState::waiting;

  Rank standing_ = Rank::ordinary;
  VoiceClock timing_ = VoiceClock::timeline;
  bool stereo_ = true;
  bool joins_late_ = true;
  bool verbatim_ = false;
  bool decays_ = false;
  bool fresh_ = true;  // Whether the voice is in its first block.
  bool admitted_ = false;
  bool wants_mixing_ = false;
  bool steady_ = false;  // After the last block, only the gain and the fade were changing.
  bool filtered_ = false;
  bool ending_ = false;  // The voice ends when its fade ends.
  bool cut_ = false;     // The voice ends when its gate has closed.
  bool began_in_pause_ = false;
};

}  // namespace earshot

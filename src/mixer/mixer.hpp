#pragma once

#include <readerwriterqueue/readerwriterqueue.h>

#include <atomic>
#include <bitset>
#include <span>
#include <vector>

#include "core/latest_value.hpp"
#include "core/lazy_array.hpp"
#include "core/slot_map.hpp"
#include "mixer/dsp/limiter.hpp"
#include "mixer/dsp/reverb.hpp"
#include "mixer/voices/voice_pool.hpp"

namespace earshot {

struct MixerOptions {
  int rate = 48'000;
  int most_mixed = 256;
  int most_voices = 16'384;  ///< Counts mixed, virtual and waiting voices together.
  bool limiter = true;
  DistanceCurve curve = DistanceCurve::inverse;
  PanLaw pan = PanLaw::equal_power;
  Stealing stealing = Stealing::quietest;
  float doppler = 0;
  std::bitset<bus_count> reverberant{};
  std::optional<Bus> duck_under{};  ///< While it sounds, the soundtrack is at `ducked_gain`.
  float ducked_gain = 1;
};

/// Turns voices into stereo samples. `render` belongs to the audio thread, and everything else to
/// one game thread. Numbers must be finite and in range; the client sees to that.
///
/// Voices are scheduled on a timeline that counts frames. Until it is shifted, timeline frame n is
/// output frame n: the mixer works ahead by the delay of its own filters.
class Mixer {
 public:
  explicit Mixer(const MixerOptions& options, const Kernels& kernels = best_kernels());

  [[nodiscard]] int rate() const { return rate_; }
  /// The first timeline frame that has not been mixed. A start from here on is exact.
  [[nodiscard]] TimelineFrame next_frame() const { return {mixed_frames_.load() + shift_.load()}; }
  [[nodiscard]] OutputFrame next_output_frame() const { return {mixed_frames_.load()}; }
  /// How many frames `render` has written.
  [[nodiscard]] OutputFrame output_frame() const { return {output_frames_.load()}; }
  [[nodiscard]] Time output_time() const { return output_frame().time(rate_); }
  [[nodiscard]] OutputFrame to_output(TimelineFrame frame) const { return {frame.index - shift()}; }
  [[nodiscard]] TimelineFrame to_timeline(OutputFrame frame) const {
    return {frame.index + shift()};
  }
  /// The most by which mixing runs ahead of the output.
  [[nodiscard]] int longest_lead() const {
    return Submix::latency + limiter_.latency() + block_frames;
  }

  [[nodiscard]] std::int64_t shift() const { return shift_.load(); }
  /// Sets the timeline this far ahead of the output. Voices that have begun follow a change too
  /// slowly to be heard, whether they are mixed or not.
  void set_shift(std::int64_t frames) { shift_ = frames; }

  /// The last slots are kept for important sounds, so a flood of others cannot lock them out.
  [[nodiscard]] bool has_room(bool matters) const {
    return resources_.size() + (matters ? 0 : voices_.size() / 32) < voices_.size();
  }
  /// If the mixer has no room, does nothing and returns an invalid handle.
  VoiceId start(VoiceSpec spec);
  /// Fades the voice out from `at`, over `fade` frames or as fast as it can without a click.
  void release(VoiceId voice, VoiceFrame at, std::int64_t fade = 0);
  /// Ends every voice that is not exempt now, however the timeline is shifted next.
  void release_all();
  void set_gain(VoiceId voice, float gain);
  void set_pitch(VoiceId voice, float pitch);
  void set_cutoff(VoiceId voice, float hertz);
  void set_position(VoiceId voice, Vec3 at);
  void set_direction(VoiceId voice, Vec3 direction);
  void set_pan(VoiceId voice, StereoGain pan) { set_position(voice, {pan.left, pan.right, 0}); }
  /// The voice is this many frames behind where it should be, and is to catch up slowly.
  void add_lag(VoiceId voice, std::int64_t frames);
  /// False once the voice has been collected.
  [[nodiscard]] bool holds(VoiceId voice) const { return resources_.find(voice) != nullptr; }
  /// The fields are those of `VoiceControls`.
  struct Progress {
    VoiceState state = VoiceState::waiting;
    std::int64_t behind = 0, frames_over_cap = 0;
  };
  [[nodiscard]] Progress progress(VoiceId voice) const;

  void set_listener(const ListenerPose& listener);
  void set_environment(const Environment& environment);
  void set_bus_gain(Bus bus, float gain);
  void set_bus_paused(Bus bus, bool paused);

  struct Ended {
    VoiceId voice;
    Progress progress;
  };
  /// Frees one voice that has ended, and returns which.
  [[nodiscard]] std::optional<Ended> collect();
  [[nodiscard]] MixerStats stats() const;

  /// Fills interleaved left and right samples.
  void render(std::span<float> out) noexcept;

 private:
  /// Keeps alive what a voice borrows.
  struct VoiceResources {
    std::shared_ptr<Source> source;
    std::shared_ptr<VoiceGroup> group;
    bool is_exempt = false, keeps_output_clock = false;
  };
  struct Start {
    static constexpr std::uint32_t all_released = UINT32_MAX;  // In place of a slot.
    std::uint32_t slot;
    std::int64_t frame;
  };
  struct BusControls {
    std::atomic<float> gain{1};
    std::atomic<bool> paused{false};
  };

  [[nodiscard]] VoiceControls* controls_of(VoiceId voice);
  [[nodiscard]] Progress progress_of(std::uint32_t slot) const;
  void mix_block() noexcept;
  void duck(Bus under) noexcept;
  [[nodiscard]] bool read_controls() noexcept;

  // Only the audio thread uses these.
  MixTarget target_;
  StereoBuffer<block_frames> reverberant_;
  Reverb reverb_;
  Limiter limiter_;
  BlockContext context_;
  VoicePool pool_;
  std::optional<Bus> duck_under_;
  float ducked_gain_;
  Ramp ducking_{0, 0};
  std::array<float, 2 * std::size_t{block_frames}> block_{};
  std::size_t block_used_ = block_.size();

  // Only the game thread uses these.
  int rate_;
  SlotMap<VoiceId, VoiceResources> resources_;

  // Shared. A slot's voice belongs to the thread that last took the slot's number from a queue.
  LazyArray<Voice> voices_;
  LazyArray<VoiceControls> controls_;
  moodycamel::ReaderWriterQueue<Start> starts_;
  moodycamel::ReaderWriterQueue<std::uint32_t> ended_;
  VoiceControls::Vector listener_at_{}, listener_right_{1, 0, 0};
  LatestValue<Environment> environment_;
  std::array<BusControls, bus_count> buses_;
  std::atomic<std::int64_t> shift_{0}, mixed_frames_{0}, output_frames_{0};
  std::atomic<int> mixed_count_{0}, virtual_count_{0};
  std::atomic<std::uint64_t> voice_frames_{0}, dropouts_{0};
};

}  // namespace earshot

#pragma once

#include <optional>

#include "mixer/buses/bus_mixer.hpp"
#include "mixer/spatial/controls.hpp"
#include "mixer/spatial/emitter.hpp"
#include "mixer/spatial/hrtf_table.hpp"
#include "mixer/spatial/rows.hpp"
#include "mixer/spatial/speaker_layout.hpp"

namespace earshot {

/// The listeners as of one of the game's updates.
struct ListenerState {
  Listeners all{};
  UpdateNumber update = 0;
  std::uint32_t jumps = 0;
};

/// What every sound needs to know about the listener, in the block being mixed.
struct SpatialContext {
  int rate = 0;
  DistanceCurve curve{};
  float doppler = 0, air_absorption = 0;
  float glide = 0;  ///< How much of the way to its target a value moves in one block.
  SpeakerLayout layout;

  std::int64_t clock = 0;  ///< The block's first frame of output.
  ListenerState listener{};
  bool listener_jumped = false;
  const HrtfTable* hrtf = nullptr;  ///< Once set, it stays.
  bool was_surround = false;        ///< In the block before.
};

/// What `SpatialControls::at` means.
enum class Placing : std::uint8_t {
  none,       ///< Nothing. Each channel goes to its own speaker.
  position,   ///< A position in the world.
  relative,   ///< A position relative to a listener who is at the origin and has not turned.
  direction,  ///< A direction from the listener, as in `Location`.
};

struct Emitter {
  Placing placing = Placing::none;
  Falloff falloff{};
  float radius = head_radius;
  std::optional<ConeShape> cone{};
};

/// Takes one sound to the speakers or the ears: distance, direction, occlusion and reverb send. A
/// voice has one, and so has a sum of notes.
class Spatialiser {
 public:
  Spatialiser(const Emitter& emitter, float gain) : emitter_{emitter}, volume_{gain} {}

  void begin_at(std::int64_t clock) noexcept { volume_.begin_at(clock); }
  /// Reads the controls, and sets the targets to glide to.
  void review(const SpatialContext& context, const SpatialControls& controls,
              float bus_reverb) noexcept {
    nearness_ = controls.muffle_gain.load(std::memory_order_relaxed);
    const float volume = volume_.advance(controls.gain, context.clock + block_frames) * nearness_;
    const float send =
        bus_reverb > 0 ? volume * bus_reverb * controls.reverb.load(std::memory_order_relaxed) : 0;
    target_cutoff_ = controls.cutoff.load(std::memory_order_relaxed);
    const Vec3 at = controls.at.load(context.listener.update);
    if (!has_position()) {
      target_ = {at, volume, send};
      return;
    }
    const Listeners& listeners = context.listener.all;
    const bool is_simple = listeners.count == 1 && emitter_.placing == Placing::position;
    const ListenerPose& listener = is_simple ? listeners.poses[0] : pick_listener(listeners, at);
    auto [direction, distance, gain] =
        locate(at, emitter_.falloff, listener, context.curve, emitter_.radius);
    if (emitter_.cone) gain *= emitter_.cone->gain(controls.direction.load(), listener.at - at);
    target_ = {direction, volume * gain, send > 0 ? send * reverb_gain(gain) : 0};
    distance_ = distance;
    nearness_ *= gain;
    if (context.air_absorption > 0)
      target_cutoff_ = std::min(target_cutoff_, air_cutoff(distance * context.air_absorption));
  }
  /// The next block starts at the targets, as nothing was heard before it.
  void settle() noexcept {
    heading_ = target_;
    is_settled_ = true;
  }

  [[nodiscard]] Placing placing() const { return emitter_.placing; }
  [[nodiscard]] bool has_position() const {
    return emitter_.placing == Placing::position || emitter_.placing == Placing::relative;
  }
  [[nodiscard]] float distance() const { return distance_; }
  /// The gain of distance and occlusion alone.
  [[nodiscard]] float nearness() const { return nearness_; }
  /// Which listener hears the sound.
  [[nodiscard]] std::uint8_t listener() const { return listener_; }
  /// The greatest gain in any speaker that the sound is heading for, and that it has now.
  [[nodiscard]] float target_gain() const { return target_.gain; }
  [[nodiscard]] float present_gain() const { return heading_.gain; }

  /// How the sound changes over one block.
  struct Movement {
    Sweep gain, send;
    Panning from, to;
    Sweep on_ears{0, 0};  ///< How much of the sound takes the path to headphones.
    bool is_filtered = false;

    /// Whether the sound is panned between the same two speakers throughout.
    [[nodiscard]] bool keeps_pair() const {
      return from.first == to.first && from.second == to.second && from.focus + to.focus == 2;
    }
    /// Whether that is all that happens to the sound.
    [[nodiscard]] bool is_plain() const {
      return !is_filtered && send.from + send.to + on_ears.from + on_ears.to == 0 && keeps_pair();
    }
  };
  /// Begins a block in which the sound is mixed.
  [[nodiscard]] Movement move(const SpatialContext& context) noexcept {
    const Heading before = heading_;
    heading_ = {glided(before.direction, target_.direction, context.glide),
                approach(before.gain, target_.gain, context.glide),
                approach(before.send, target_.send, context.glide)};
    const bool is_placed = emitter_.placing >= Placing::position;
    const Vec3 direction = heading_.direction;
    const Panning panning = is_placed ? context.layout.pan(direction) : Panning{{1, 1}};
    Movement movement{.gain = {before.gain, heading_.gain},
                      .send = {before.send, heading_.send},
                      .from = is_settled_ ? panning : panning_,
                      .to = panning};
    panning_ = panning;
    if (target_cutoff_ < unfiltered || cutoff_.is_on()) movement.is_filtered = move_filter(context);
    if (is_on_ears_ || (is_placed && context.layout.speakers() == Speakers::headphones))
      movement.on_ears = move_ears(context);
    is_settled_ = false;
    return movement;
  }

  /// Where a block's rows go, and at what share of the sound's level.
  struct Pass {
    const SpatialContext& context;
    const Movement& movement;
    RowMixer& rows;
    int tier;
    Sweep level;
  };
  /// A row through the sound's filter. `state` is that row's own; it is updated if `keeps_state`.
  [[nodiscard]] Row& add_row(const Pass& pass, FilterState& state,
                             bool keeps_state) const noexcept {
    if (!pass.movement.is_filtered) return pass.rows.add(pass.tier);
    return pass.rows.add(pass.tier, keeps_state ? &state : nullptr, [&](FilterJob& job) {
      cutoff_.describe<filters::low_pass>(job, pass.context.rate << pass.tier);
      job.state = filter_is_new_ ? FilterState{} : state;
    });
  }
  /// Pans a row that is `mid` at the direction, and leans to its right by `side`.
  static void send_to_speakers(const Pass& pass, Row& row, BusInput& bus, float mid,
                               float side) noexcept;
  /// For a row that has already been delayed by `delay(ear)`.
  void send_to_ear(const Pass& pass, Row& row, BusInput& bus, int ear, float gain) const noexcept;
  static void send_to_reverb(const Pass& pass, Row& row, BusInput& bus, float gain) noexcept {
    row.send(bus.channels[channels::reverb], pass.tier, pass.movement.send * pass.level * gain);
  }
  /// Whether the ears heard nothing of the sound in the block before.
  [[nodiscard]] bool ears_are_new() const { return ears_are_new_; }
  /// Interpolating a delay takes samples from this many frames ahead, so no ear is earlier.
  static constexpr float least_delay = 16;
  /// In frames of output.
  [[nodiscard]] Sweep delay(int ear) const {
    return {ears_[1 - newest_ears_].delays[ear] + least_delay,
            ears_[newest_ears_].delays[ear] + least_delay};
  }

 private:
  struct Heading {
    Vec3 direction;
    float gain = 0, send = 0;
  };

  [[nodiscard]] static Vec3 glided(Vec3 from, Vec3 to, float share) {
    return {approach(from.x, to.x, share), approach(from.y, to.y, share),
            approach(from.z, to.z, share)};
  }
  [[nodiscard]] const ListenerPose& pick_listener(const Listeners& listeners, Vec3 at) noexcept;
  [[nodiscard]] bool move_filter(const SpatialContext& context) noexcept;
  [[nodiscard]] Sweep move_ears(const SpatialContext& context) noexcept;

  Emitter emitter_;
  Slide volume_;
  Heading heading_, target_;
  Panning panning_;
  float distance_ = 0, nearness_ = 1;
  float target_cutoff_ = unfiltered;
  GlidingCutoff cutoff_{unfiltered};
  bool is_settled_ = true, is_on_ears_ = false, filter_is_new_ = true, ears_are_new_ = true;
  std::uint8_t newest_ears_ = 0, listener_ = 0;

  // Speakers never touch these, so they come last.
  std::array<Vec3, 3> ear_directions_;  // Of this block and the two before.
  std::array<EarResponses, 2> ears_;
};

}  // namespace earshot

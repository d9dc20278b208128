#include "mixer/mixer.hpp"

#include <algorithm>
#include <cassert>

namespace earshot {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;
// Cutting a wave mid-cycle clicks. 5 ms hides that and is too short to be heard as a fade.
constexpr double gate_seconds = 0.005;
// Long enough to smooth the steps of a game's frames, short enough for a turn to feel instant.
constexpr double glide_seconds = 0.012;

}  // namespace

Mixer::Mixer(const MixerOptions& options, const Kernels& kernels)
    : target_{kernels},
      reverb_{options.rate},
      limiter_{options.rate, options.limiter},
      context_{
          .rate = options.rate,
          .curve = options.curve,
          .pan = options.pan,
          .doppler = options.doppler,
          .glide = static_cast<float>(-std::expm1(-block_frames / (glide_seconds * options.rate))),
          .gate_frames = gate_seconds * options.rate,
          // The first block only fills the filters' delay lines, and its output is dropped.
          .clock = Submix::latency + limiter_.latency() - block_frames},
      pool_{options.most_mixed, options.stealing, static_cast<std::size_t>(options.most_voices)},
      duck_under_{options.duck_under},
      ducked_gain_{options.ducked_gain},
      rate_{options.rate},
      voices_(options.most_voices),
      controls_(options.most_voices),
      starts_(options.most_voices),
      ended_(options.most_voices) {
  for (std::size_t bus = 0; bus < bus_count; ++bus)
    context_.buses[bus].reverberant = options.reverberant[bus];
}

VoiceId Mixer::start(VoiceSpec spec) {
  assert(spec.source && std::isfinite(spec.gain + spec.pitch + spec.cutoff + spec.offset));
  if (!has_room(spec.rank != Rank::ordinary || spec.priority > 0)) return {};
  const VoiceId id = resources_.insert({});
  VoiceControls& controls = controls_.emplace(id.slot);
  controls.release_at.store(VoiceControls::never, relaxed);

  set_gain(id, spec.gain);
  set_pitch(id, spec.pitch);
  set_cutoff(id, spec.cutoff);
  set_position(id, spec.at);
  if (spec.pan) set_pan(id, *spec.pan);
  controls.direction.store(spec.direction);

  voices_.emplace(id.slot, spec, controls, rate_);
  resources_.at(id.slot) = {std::move(spec.source), std::move(spec.group),
                            spec.rank == Rank::exempt, spec.start.clock == VoiceClock::output};
  starts_.enqueue({id.slot, spec.start.index});
  return id;
}

VoiceControls* Mixer::controls_of(VoiceId voice) {
  return resources_.find(voice) != nullptr ? &controls_[voice.slot] : nullptr;
}

void Mixer::release(VoiceId voice, VoiceFrame at, std::int64_t fade) {
  if (VoiceControls* controls = controls_of(voice)) {
    assert(resources_.at(voice.slot).keeps_output_clock == (at.clock == VoiceClock::output));
    controls->release(at.index, fade);
  }
}

void Mixer::release_all() {
  resources_.for_each([this](VoiceId voice, const VoiceResources& resources) {
    if (!resources.is_exempt) controls_[voice.slot].release(long_ago, 0);
  });
  if (resources_.size() > 0) starts_.enqueue({Start::all_released, 0});
}

void Mixer::set_gain(VoiceId voice, float gain) {
  if (VoiceControls* controls = controls_of(voice)) controls->gain.store(gain, relaxed);
}

void Mixer::set_pitch(VoiceId voice, float pitch) {
  if (VoiceControls* controls = controls_of(voice)) controls->pitch.store(pitch, relaxed);
}

void Mixer::set_cutoff(VoiceId voice, float hertz) {
  if (VoiceControls* controls = controls_of(voice)) controls->cutoff.store(hertz, relaxed);
}

void Mixer::set_position(VoiceId voice, Vec3 at) {
  if (VoiceControls* controls = controls_of(voice)) controls->at.store(at);
}

void Mixer::set_direction(VoiceId voice, Vec3 direction) {
  if (VoiceControls* controls = controls_of(voice)) controls->direction.store(direction);
}

void Mixer::add_lag(VoiceId voice, std::int64_t frames) {
  if (VoiceControls* controls = controls_of(voice)) controls->lag.fetch_add(frames, relaxed);
}

Mixer::Progress Mixer::progress(VoiceId voice) const {
  return resources_.find(voice) != nullptr ? progress_of(voice.slot) : Progress{};
}

Mixer::Progress Mixer::progress_of(std::uint32_t slot) const {
  const VoiceControls& controls = controls_[slot];
  return {controls.state.load(relaxed), controls.behind.load(relaxed),
          controls.frames_over_cap.load(relaxed)};
}

void Mixer::set_listener(const ListenerPose& listener) {
  listener_at_.store(listener.at);
  listener_right_.store(listener.right);
}

void Mixer::set_environment(const Environment& environment) { environment_.store(environment); }

void Mixer::set_bus_gain(Bus bus, float gain) {
  buses_[static_cast<int>(bus)].gain.store(gain, relaxed);
}

void Mixer::set_bus_paused(Bus bus, bool paused) {
  buses_[static_cast<int>(bus)].paused.store(paused, relaxed);
}

std::optional<Mixer::Ended> Mixer::collect() {
  std::uint32_t slot = 0;
  if (!ended_.try_dequeue(slot)) return std::nullopt;
  const VoiceId id = resources_.id_at(slot);
  resources_.erase(id);
  return Ended{id, progress_of(slot)};
}

MixerStats Mixer::stats() const {
  return {.mixed_voices = mixed_count_.load(relaxed),
          .virtual_voices = virtual_count_.load(relaxed),
          .mixed_voice_frames = voice_frames_.load(relaxed),
          .stream_dropouts = dropouts_.load(relaxed)};
}

void Mixer::render(std::span<float> out) noexcept {
  if (out.size() % 2 == 1) out.back() = 0;  // Half a frame would swap the ears from then on.
  const auto frames = static_cast<std::int64_t>(out.size() / 2);
  for (out = out.first(2 * frames); !out.empty();) {
    if (context_.clock < 0) mix_block();
    if (block_used_ == block_.size()) {
      mix_block();
      block_used_ = 0;
    }
    const std::size_t count = std::min(out.size(), block_.size() - block_used_);
    std::copy_n(&block_[block_used_], count, out.begin());
    block_used_ += count;
    out = out.subspan(count);
  }
  output_frames_ += frames;
}

void Mixer::mix_block() noexcept {
  // Published first: a start that misses this block must not be told that it is in time.
  mixed_frames_.store(context_.clock + block_frames);
  for (Start start{}; starts_.try_dequeue(start);) {
    if (start.slot == Start::all_released) {
      pool_.stop_waiting();
    } else {
      pool_.add(voices_[start.slot], start.frame);
    }
  }

  const bool resumed = read_controls();
  if (duck_under_) duck(*duck_under_);
  pool_.mix(context_, /*review_all=*/resumed, target_);
  const StereoSpan sum = limiter_.input();
  target_.dry.finish(sum);
  target_.reverberant.finish(reverberant_.span());
  for (int i = 0; i < block_frames; ++i) {
    sum.left[i] += reverberant_.left[i];
    sum.right[i] += reverberant_.right[i];
  }
  reverb_.process(reverberant_.span(), sum);
  limiter_.process(block_);

  for (const Voice* voice : pool_.finished()) {
    ended_.try_enqueue(static_cast<std::uint32_t>(voice - voices_.data()));  // Sized to fit all.
  }
  context_.clock += block_frames;
  for (BlockContext::BusState& bus : context_.buses) bus.clock += bus.paused ? 0 : block_frames;
  mixed_count_.store(pool_.mixed_count(), relaxed);
  virtual_count_.store(pool_.virtual_count(), relaxed);
  voice_frames_.store(target_.voice_frames, relaxed);
  dropouts_.store(target_.dropouts, relaxed);
}

void Mixer::duck(Bus under) noexcept {
  // Quickly down, so the first word is clear; slowly up, so the music does not pump between lines.
  constexpr double down_seconds = 0.1, up_seconds = 0.8;
  ducking_.slope = (pool_.is_busy(under) ? 1 / down_seconds : -1 / up_seconds) / context_.rate;
  ducking_.advance(block_frames);
  context_.buses[static_cast<int>(Bus::soundtrack)].gain *=
      std::lerp(1.0F, ducked_gain_, static_cast<float>(ducking_.level));
}

/// Returns whether a bus has resumed.
bool Mixer::read_controls() noexcept {
  const std::int64_t shift = shift_.load();
  if (std::exchange(context_.shift, shift) != shift) context_.shifted_at = context_.clock;
  context_.past_shifts[context_.shift_slot(0)] = shift;
  context_.listener = {listener_at_.load(), listener_right_.load()};
  reverb_.set(environment_.load());
  bool resumed = false;
  for (std::size_t i = 0; i < bus_count; ++i) {
    const bool paused = buses_[i].paused.load(relaxed);
    resumed = resumed || (context_.buses[i].paused && !paused);
    context_.buses[i].paused = paused;
    context_.buses[i].gain = buses_[i].gain.load(relaxed);
  }
  return resumed;
}

}  // namespace earshot

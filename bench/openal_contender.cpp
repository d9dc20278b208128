#include <fmt/format.h>

#include <array>

#include "earshot/environment.hpp"
#include "openal_library.hpp"
#include "workload.hpp"

namespace earshot::bench {
namespace {

class OpenAlContender final : public Contender {
 public:
  OpenAlContender(std::shared_ptr<const OpenAlLibrary> library, const Workload& workload)
      : library_{std::move(library)},
        workload_{workload},
        device_{al_.alcLoopbackOpenDeviceSOFT(nullptr)},
        buffers_(workload.clips.size()),
        sources_(workload.voices.size()),
        cutoffs_(workload.voices.size()),
        shots_{workload},
        samples_(std::size_t{block} * channel_count(workload.speakers)) {
    const Features& features = workload.features;
    create_context();
    if (features.muffled) {
      al_.alGenFilters(1, &filter_);
      al_.alFilteri(filter_, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    }
    if (features.reverb) create_reverb();

    al_.alGenBuffers(static_cast<ALsizei>(buffers_.size()), buffers_.data());
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const Workload::Clip& clip = workload.clips[i];
      al_.alBufferData(buffers_[i], AL_FORMAT_MONO_FLOAT32, clip.samples.data(),
                       static_cast<ALsizei>(clip.samples.size() * sizeof(float)), clip.rate);
    }
    al_.alGenSources(static_cast<ALsizei>(sources_.size()), sources_.data());
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      al_.alSourcei(sources_[i], AL_BUFFER, static_cast<ALint>(buffers_[workload.voices[i].clip]));
      al_.alSourcei(sources_[i], AL_LOOPING, features.one_shots ? AL_FALSE : AL_TRUE);
      library_->use_best_resampler(sources_[i]);
      if (features.reverb) connect_send(sources_[i]);
    }
    steer();
    if (!features.one_shots)
      al_.alSourcePlayv(static_cast<ALsizei>(sources_.size()), sources_.data());
    (void)run(features.one_shots ? ShotSchedule::steady_from : 4);
  }
  OpenAlContender(const OpenAlContender&) = delete;
  OpenAlContender& operator=(const OpenAlContender&) = delete;
  ~OpenAlContender() override {
    al_.alDeleteSources(static_cast<ALsizei>(sources_.size()), sources_.data());
    al_.alDeleteBuffers(static_cast<ALsizei>(buffers_.size()), buffers_.data());
    if (slot_ != 0) al_.alDeleteAuxiliaryEffectSlots(1, &slot_);
    if (filter_ != 0) al_.alDeleteFilters(1, &filter_);
    al_.alcMakeContextCurrent(nullptr);
    al_.alcDestroyContext(context_);
    al_.alcCloseDevice(device_);
  }

  double run(int blocks) override {
    const Features& features = workload_.features;
    recording.clear();
    const double began = thread_seconds();
    for (const int end = step_ + blocks; step_ < end; ++step_) {
      for (std::size_t i = 0; i < sources_.size(); ++i)
        set_vector(i, AL_POSITION, workload_.voices[i].at(step_));
      if (features.doppler && step_ % Workload::Voice::leg == 0) set_velocities();
      if (features.muffled && step_ % blocks_per_tick == 0) muffle();
      if (features.steered && step_ % blocks_per_tick == 0) steer();
      if (features.one_shots) start_shots();
      al_.alcRenderSamplesSOFT(device_, samples_.data(), block);
      record(samples_, workload_.recorded_channel);
    }
    return (thread_seconds() - began) / blocks / block;
  }

  /// The sources exist already and start in one call, which is the least work for OpenAL.
  CallCosts time_calls(bool defers) {
    const auto count = static_cast<ALsizei>(sources_.size());
    const auto set_all = [&](int step) {
      if (defers) al_.alcSuspendContext(context_);
      for (std::size_t i = 0; i < sources_.size(); ++i) {
        const Workload::Voice& voice = workload_.voices[i];
        const auto [volume, pitch] = workload_.steering(i, step * blocks_per_tick);
        if (step == 0)
          al_.alSourcei(sources_[i], AL_BUFFER, static_cast<ALint>(buffers_[voice.clip]));
        set_vector(i, AL_POSITION, voice.at(step));
        al_.alSourcef(sources_[i], AL_GAIN, volume);
        al_.alSourcef(sources_[i], AL_PITCH, pitch);
      }
      if (step == 0) al_.alSourcePlayv(count, sources_.data());
      if (defers) al_.alcProcessContext(context_);
    };
    al_.alSourceStopv(count, sources_.data());
    CallCosts costs{0, 0};
    for (int step = 0; step <= CallCosts::steering_steps; ++step) {
      al_.alcRenderSamplesSOFT(device_, samples_.data(), block);
      const double began = thread_seconds();
      set_all(step);
      (step == 0 ? costs.starting : costs.steering) += thread_seconds() - began;
    }
    check();
    costs.steering /= CallCosts::steering_steps;
    return costs;
  }

  void check() override {
    const std::size_t playing = std::ranges::count_if(sources_, [&](ALuint source) {
      ALint state = 0;
      al_.alGetSourcei(source, AL_SOURCE_STATE, &state);
      return state == AL_PLAYING;
    });
    // One-shots that ended in the last block start again with the next.
    require(playing >= (workload_.features.one_shots ? sources_.size() * 7 / 8 : sources_.size()),
            fmt::format("{} of OpenAL's {} sources are playing", playing, sources_.size()));
    require(al_.alGetError() == AL_NO_ERROR, "OpenAL reported an error");
  }

 private:
  void create_context() {
    const bool headphones = workload_.speakers == Speakers::headphones;
    std::vector<ALCint> attributes{
        ALC_FORMAT_CHANNELS_SOFT,
        workload_.speakers == Speakers::surround_7_1 ? ALC_7POINT1_SOFT : ALC_STEREO_SOFT,
        ALC_FORMAT_TYPE_SOFT,
        ALC_FLOAT_SOFT,
        ALC_FREQUENCY,
        rate,
        ALC_HRTF_SOFT,
        headphones ? ALC_TRUE : ALC_FALSE,
        ALC_MONO_SOURCES,
        10'000};
    const std::optional<ALCint> own_head = headphones ? library_->own_head() : std::nullopt;
    if (own_head) attributes.insert(attributes.end(), {ALC_HRTF_ID_SOFT, *own_head});
    attributes.push_back(0);

    const std::size_t logged = library_->log().size();
    context_ = al_.alcCreateContext(device_, attributes.data());
    require(context_ != nullptr, "OpenAL has no loopback device");
    al_.alcMakeContextCurrent(context_);
    if (!headphones) return;

    require(device_integer(ALC_HRTF_STATUS_SOFT) == ALC_HRTF_ENABLED_SOFT, "OpenAL's HRTF is off");
    if (library_->is_earshot()) return;
    // Only the log tells the modes apart.
    require(library_->log().find("Full HRTF rendering enabled", logged) != std::string::npos,
            "OpenAL's HRTF is not in full mode");
    require(!own_head ||
                al_.alcGetString(device_, ALC_HRTF_SPECIFIER_SOFT) == OpenAlLibrary::built_in_head,
            "OpenAL did not load its own HRTF");
  }

  [[nodiscard]] ALCint device_integer(ALCenum name) const {
    ALCint value = 0;
    al_.alcGetIntegerv(device_, name, 1, &value);
    return value;
  }

  void create_reverb() {
    ALuint effect = 0;
    al_.alGenEffects(1, &effect);
    al_.alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    al_.alEffectf(effect, AL_REVERB_DECAY_TIME, environments::hall.decay_seconds);
    al_.alEffectf(effect, AL_REVERB_DECAY_HFRATIO, environments::hall.brightness);
    al_.alGenAuxiliaryEffectSlots(1, &slot_);
    al_.alAuxiliaryEffectSloti(slot_, AL_EFFECTSLOT_EFFECT, static_cast<ALint>(effect));
    // Otherwise OpenAL would filter each send by its distance, which Earshot does not.
    al_.alAuxiliaryEffectSloti(slot_, AL_EFFECTSLOT_AUXILIARY_SEND_AUTO, AL_FALSE);
    al_.alDeleteEffects(1, &effect);
  }

  void connect_send(ALuint source) const {
    al_.alSource3i(source, AL_AUXILIARY_SEND_FILTER, static_cast<ALint>(slot_), 0,
                   static_cast<ALint>(filter_));
  }

  void set_vector(std::size_t voice, ALenum name, Vec3 vector) {
    al_.alSource3f(sources_[voice], name, vector.x, vector.z, -vector.y);
  }

  void set_velocities() {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const Workload::Voice& voice = workload_.voices[i];
      set_vector(i, AL_VELOCITY, (voice.at(step_ + 1) - voice.at(step_)) * (float{rate} / block));
    }
  }

  /// OpenAL's low-pass has no cutoff. It takes a gain at 5 kHz, and costs the same for any gain.
  void muffle() {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const float cutoff = Workload::cutoff(workload_.voices[i].at(0), step_);
      if (std::exchange(cutoffs_[i], cutoff) == cutoff) continue;
      al_.alFilterf(filter_, AL_LOWPASS_GAINHF, cutoff / 5000);
      al_.alSourcei(sources_[i], AL_DIRECT_FILTER, static_cast<ALint>(filter_));
      if (workload_.features.reverb) connect_send(sources_[i]);
    }
  }

  void steer() {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const auto [volume, pitch] = workload_.steering(i, step_);
      al_.alSourcef(sources_[i], AL_GAIN, volume);
      al_.alSourcef(sources_[i], AL_PITCH, pitch);
    }
  }

  /// Each voice keeps its source and its buffer, which is the least work for OpenAL.
  void start_shots() {
    due_.clear();
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      if (shots_.take(i, step_ + 1)) due_.push_back(sources_[i]);
    }
    if (!due_.empty()) al_.alSourcePlayv(static_cast<ALsizei>(due_.size()), due_.data());
  }

  std::shared_ptr<const OpenAlLibrary> library_;
  const test::OpenAl& al_ = library_->functions();

  const Workload& workload_;
  ALCdevice* device_;
  ALCcontext* context_ = nullptr;
  std::vector<ALuint> buffers_, sources_, due_;
  ALuint filter_ = 0, slot_ = 0;
  std::vector<float> cutoffs_;
  ShotSchedule shots_;
  std::vector<float> samples_;
  int step_ = 0;
};

}  // namespace

Entrant openal_entrant(const std::shared_ptr<const OpenAlLibrary>& library) {
  return {library->name(),
          [library](const Workload& workload) {
            return std::make_unique<OpenAlContender>(library, workload);
          },
          [library](const Workload& workload) {
            OpenAlContender contender{library, workload};
            CallCosts best = contender.time_calls(/*defers=*/false);
            best.keep_best(contender.time_calls(/*defers=*/true));
            return best;
          }};
}

std::vector<Entrant> openal_entrants() {
  std::vector<Entrant> entrants;
  for (const auto& library : OpenAlLibrary::peers()) entrants.push_back(openal_entrant(library));
  return entrants;
}

}  // namespace earshot::bench

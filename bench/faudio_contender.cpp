#include <FAudio.h>
#include <SDL.h>

#include <array>
#include <atomic>

#include "bench.hpp"
#include "workload.hpp"

namespace earshot::bench {
namespace {

/// FAudio mixes only on its device's thread, so the whole run happens inside one callback there.
/// It keeps its own block size and its only resampler, which is linear. The pan is computed here.
class FAudioContender final : public Contender {
 public:
  explicit FAudioContender(const Workload& workload) : workload_{workload} {
    SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
    require(FAudioCreate(&audio_, 0, FAUDIO_DEFAULT_PROCESSOR) == 0, "FAudio did not start");
    FAudio_SetEngineProcedureEXT(audio_, on_device_thread, this);
    require(FAudio_CreateMasteringVoice(audio_, &master_, 2, rate, 0, 0, nullptr) == 0,
            "FAudio has no device");
    std::uint32_t denominator = 0;
    FAudio_GetProcessingQuantum(audio_, &quantum_, &denominator);
    require(denominator == rate, "FAudio changed the rate");
    for (const Workload::Voice& voice : workload.voices) start(voice);
    (void)run(4);
  }
  FAudioContender(const FAudioContender&) = delete;
  FAudioContender& operator=(const FAudioContender&) = delete;
  ~FAudioContender() override {
    for (FAudioSourceVoice* voice : voices_) FAudioVoice_DestroyVoice(voice);
    FAudioVoice_DestroyVoice(master_);
    FAudio_Release(audio_);
  }

  double run(int blocks) override {
    const int quanta = std::max(blocks * block / static_cast<int>(quantum_), 1);
    wanted_ = quanta;
    wanted_.wait(quanta);
    return seconds_ / quanta / quantum_;
  }

  void check() override {
    for (FAudioSourceVoice* voice : voices_) {
      FAudioVoiceState state{};
      FAudioSourceVoice_GetState(voice, &state, 0);
      require(state.BuffersQueued == 1 && state.SamplesPlayed > 0,
              "an FAudio voice is not playing");
    }
  }

 private:
  void start(const Workload::Voice& voice) {
    const Workload::Clip& clip = workload_.clips[voice.clip];
    const auto clip_rate = static_cast<std::uint32_t>(clip.rate);
    const FAudioWaveFormatEx format{
        FAUDIO_FORMAT_IEEE_FLOAT, 1, clip_rate, 4 * clip_rate, 4, 32, 0};
    const FAudioBuffer buffer{
        .AudioBytes = static_cast<std::uint32_t>(4 * clip.samples.size()),
        .pAudioData = reinterpret_cast<const std::uint8_t*>(clip.samples.data()),
        .LoopCount = FAUDIO_LOOP_INFINITE};
    FAudioSourceVoice*& source = voices_.emplace_back();
    require(
        FAudio_CreateSourceVoice(audio_, &source, &format, 0, 2, nullptr, nullptr, nullptr) == 0,
        "FAudio refused a voice");
    FAudioSourceVoice_SubmitSourceBuffer(source, &buffer, nullptr);
    FAudioSourceVoice_SetFrequencyRatio(source, voice.pitch, FAUDIO_COMMIT_NOW);
    FAudioSourceVoice_Start(source, 0, FAUDIO_COMMIT_NOW);
  }

  static void on_device_thread(FAudioEngineCallEXT mix, FAudio* audio, float* output, void* self) {
    auto& contender = *static_cast<FAudioContender*>(self);
    if (contender.wanted_ == 0) return;
    contender.recording.clear();
    const double began = thread_seconds();
    for (int i = 0; i < contender.wanted_; ++i) {
      contender.move_voices();
      std::fill_n(output, 2 * contender.quantum_, 0.0F);  // As FAudio does before each call.
      mix(audio, output);
      for (std::size_t frame = 0; frame < contender.quantum_; ++frame)
        contender.recording.push_back(output[2 * frame]);
    }
    contender.seconds_ = thread_seconds() - began;
    contender.wanted_ = 0;
    contender.wanted_.notify_one();
  }

  void move_voices() {
    for (std::size_t i = 0; i < voices_.size(); ++i) {
      const Vec3 at = workload_.voices[i].at(step_);
      const float distance = std::max(length(at), 1.0F);
      const float right = (1 + at.x / distance) / 2;
      const float gain = workload_.volume / distance;
      const std::array gains{gain * std::sqrt(1 - right), gain * std::sqrt(right)};
      FAudioVoice_SetOutputMatrix(voices_[i], master_, 1, 2, gains.data(), FAUDIO_COMMIT_NOW);
    }
    ++step_;
  }

  const Workload& workload_;
  FAudio* audio_ = nullptr;
  FAudioMasteringVoice* master_ = nullptr;
  std::vector<FAudioSourceVoice*> voices_;
  std::uint32_t quantum_ = 0;
  int step_ = 0;
  std::atomic<int> wanted_{0};
  double seconds_ = 0;
};

}  // namespace

Entrant faudio_entrant() {
  return {"FAudio",
          [](const Workload& workload) { return std::make_unique<FAudioContender>(workload); }};
}

}  // namespace earshot::bench

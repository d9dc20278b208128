#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <filesystem>

#include "bench.hpp"
#include "workload.hpp"

// Each call goes to the copy of the library that `library_` holds.
#define AL(function) reinterpret_cast<decltype(&(function))>(dlsym(library_, #function))

namespace earshot::bench {
namespace {

class OpenAlContender final : public Contender {
 public:
  OpenAlContender(void* library, const Workload& workload)
      : library_{library},
        workload_{workload},
        device_{AL(alcLoopbackOpenDeviceSOFT)(nullptr)},
        buffers_(workload.clips.size()),
        sources_(workload.voices.size()) {
    const auto attributes = std::to_array<ALCint>(
        {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
         ALC_FREQUENCY, rate, ALC_HRTF_SOFT, ALC_FALSE, ALC_MONO_SOURCES, 10'000, 0});
    context_ = AL(alcCreateContext)(device_, attributes.data());
    require(context_ != nullptr, "OpenAL has no loopback device");
    AL(alcMakeContextCurrent)(context_);

    AL(alGenBuffers)(static_cast<ALsizei>(buffers_.size()), buffers_.data());
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const Workload::Clip& clip = workload.clips[i];
      AL(alBufferData)(buffers_[i], AL_FORMAT_MONO_FLOAT32, clip.samples.data(),
                       static_cast<ALsizei>(clip.samples.size() * sizeof(float)), clip.rate);
    }
    AL(alGenSources)(static_cast<ALsizei>(sources_.size()), sources_.data());
    const ALint resampler = find_bsinc24();
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      AL(alSourcei)(sources_[i], AL_BUFFER, static_cast<ALint>(buffers_[workload.voices[i].clip]));
      AL(alSourcei)(sources_[i], AL_LOOPING, AL_TRUE);
      AL(alSourcei)(sources_[i], AL_SOURCE_RESAMPLER_SOFT, resampler);
      AL(alSourcef)(sources_[i], AL_PITCH, workload.voices[i].pitch);
      AL(alSourcef)(sources_[i], AL_GAIN, workload.volume);
    }
    AL(alSourcePlayv)(static_cast<ALsizei>(sources_.size()), sources_.data());
    (void)run(4);
  }
  OpenAlContender(const OpenAlContender&) = delete;
  OpenAlContender& operator=(const OpenAlContender&) = delete;
  ~OpenAlContender() override {
    AL(alDeleteSources)(static_cast<ALsizei>(sources_.size()), sources_.data());
    AL(alDeleteBuffers)(static_cast<ALsizei>(buffers_.size()), buffers_.data());
    AL(alcMakeContextCurrent)(nullptr);
    AL(alcDestroyContext)(context_);
    AL(alcCloseDevice)(device_);
  }

  [[nodiscard]] std::string version() const {
    const std::string text = AL(alGetString)(AL_VERSION);
    return text.substr(text.rfind(' ') + 1);
  }

  double run(int blocks) override {
    const auto place = AL(alSource3f);
    const auto render = AL(alcRenderSamplesSOFT);
    std::array<float, 2 * std::size_t{block}> samples{};
    recording.clear();
    const double began = thread_seconds();
    for (const int end = step_ + blocks; step_ < end; ++step_) {
      for (std::size_t i = 0; i < sources_.size(); ++i) {
        const Vec3 at = workload_.voices[i].at(step_);
        place(sources_[i], AL_POSITION, at.x, at.z, -at.y);
      }
      render(device_, samples.data(), block);
      for (std::size_t i = 0; i < block; ++i) recording.push_back(samples[2 * i]);
    }
    return (thread_seconds() - began) / blocks / block;
  }

  void check() override {
    for (const ALuint source : sources_) {
      ALint state = 0;
      AL(alGetSourcei)(source, AL_SOURCE_STATE, &state);
      require(state == AL_PLAYING, "an OpenAL source is not playing");
    }
    require(AL(alGetError)() == AL_NO_ERROR, "OpenAL reported an error");
  }

 private:
  [[nodiscard]] ALint find_bsinc24() const {
    const auto name_of =
        reinterpret_cast<LPALGETSTRINGISOFT>(AL(alGetProcAddress)("alGetStringiSOFT"));
    for (ALint i = 0; i < AL(alGetInteger)(AL_NUM_RESAMPLERS_SOFT); ++i) {
      if (std::string_view{name_of(AL_RESAMPLER_NAME_SOFT, i)} == "23rd order Sinc") return i;
    }
    throw std::runtime_error{"OpenAL has no bsinc24 resampler"};
  }

  void* library_;
  const Workload& workload_;
  ALCdevice* device_;
  ALCcontext* context_ = nullptr;
  std::vector<ALuint> buffers_, sources_;
  int step_ = 0;
};

}  // namespace

std::vector<Entrant> openal_entrants() {
  std::vector<std::string> paths{"libopenal.so.1"};
  if (const char* path = std::getenv("EARSHOT_OPENAL")) {
    paths.emplace_back(path);
  } else if (const char* prefix = std::getenv("CONDA_PREFIX")) {
    const std::string in_prefix = fmt::format("{}/lib/libopenal.so.1", prefix);
    if (std::filesystem::exists(in_prefix)) paths.push_back(in_prefix);
  }

  std::vector<Entrant> entrants;
  for (const std::string& path : paths) {
    // A namespace of its own lets a newer OpenAL bring its newer C++ runtime.
    void* const library = dlmopen(LM_ID_NEWLM, path.c_str(), RTLD_NOW);
    if (library == nullptr) throw std::runtime_error{dlerror()};
    const Workload nothing;
    entrants.push_back({"OpenAL " + OpenAlContender{library, nothing}.version(),
                        [library](const Workload& workload) {
                          return std::make_unique<OpenAlContender>(library, workload);
                        }});
  }
  return entrants;
}

}  // namespace earshot::bench

#pragma once

#include <array>
#include <span>
#include <vector>

#include "openal/functions.hpp"

namespace earshot::test {

/// A loopback device at 48 kHz, and a context that is current.
class Loopback {
 public:
  struct Options {
    ALCint channels = ALC_STEREO_SOFT, type = ALC_FLOAT_SOFT, rate = 48'000;
    bool hrtf = false, limiter = false;
    ALCint sources = 255, head = 0;

    [[nodiscard]] std::array<ALCint, 15> attributes() const {
      return {ALC_FORMAT_CHANNELS_SOFT,
              channels,
              ALC_FORMAT_TYPE_SOFT,
              type,
              ALC_FREQUENCY,
              rate,
              ALC_HRTF_SOFT,
              hrtf ? ALC_TRUE : ALC_FALSE,
              ALC_OUTPUT_LIMITER_SOFT,
              limiter ? ALC_TRUE : ALC_DONT_CARE_SOFT,
              ALC_MONO_SOURCES,
              sources,
              ALC_HRTF_ID_SOFT,
              head,
              0};
    }
  };

  explicit Loopback(const OpenAl& library) : Loopback{library, {}} {}
  Loopback(const OpenAl& library, const Options& options)
      : al{library},
        device{al.alcLoopbackOpenDeviceSOFT(nullptr)},
        context{al.alcCreateContext(device, options.attributes().data())},
        channels_{options.channels == ALC_MONO_SOFT      ? 1U
                  : options.channels == ALC_5POINT1_SOFT ? 6U
                  : options.channels == ALC_7POINT1_SOFT ? 8U
                                                         : 2U} {
    if (context == nullptr) throw std::runtime_error{"OpenAL has no such loopback device"};
    al.alcMakeContextCurrent(context);
  }
  Loopback(const Loopback&) = delete;
  Loopback& operator=(const Loopback&) = delete;
  ~Loopback() {
    al.alcMakeContextCurrent(nullptr);
    al.alcDestroyContext(context);
    al.alcCloseDevice(device);
  }

  [[nodiscard]] ALuint buffer(std::span<const float> samples, int rate = 48'000,
                              int channels = 1) const {
    ALuint id = 0;
    al.alGenBuffers(1, &id);
    al.alBufferData(id, channels == 1 ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32,
                    samples.data(), static_cast<ALsizei>(samples.size_bytes()), rate);
    return id;
  }
  [[nodiscard]] ALuint source(ALuint buffer = 0) const {
    ALuint id = 0;
    al.alGenSources(1, &id);
    al.alSourcei(id, AL_BUFFER, static_cast<ALint>(buffer));
    return id;
  }
  [[nodiscard]] ALint get(ALuint source, ALenum name) const {
    ALint value = -1;
    al.alGetSourcei(source, name, &value);
    return value;
  }
  /// For a device that renders floats.
  std::vector<float> render(int frames) const {
    std::vector<float> samples(frames * channels_);
    al.alcRenderSamplesSOFT(device, samples.data(), frames);
    return samples;
  }

  const OpenAl& al;
  ALCdevice* const device;
  ALCcontext* const context;

 private:
  std::size_t channels_;
};

}  // namespace earshot::test

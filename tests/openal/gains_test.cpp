// What a source's properties do to its level and pitch, beside OpenAL Soft.

#include <gmock/gmock.h>

#include "openal/libraries.hpp"
#include "support/signal.hpp"

namespace earshot::test {
namespace {

using Arrange = std::function<void(const Loopback&, ALuint source)>;

/// The steady part of a looping sound.
Signal heard(const OpenAl& library, const Arrange& arrange, View samples,
             Loopback::Options options = {}, int channels = 1, int frames = 4800) {
  const Loopback device{library, options};
  const ALuint source = device.source(device.buffer(samples, 48'000, channels));
  library.alSourcei(source, AL_LOOPING, AL_TRUE);
  arrange(device, source);
  library.alSourcePlay(source);
  (void)device.render(2048);
  EXPECT_EQ(library.alGetError(), AL_NO_ERROR);
  return device.render(frames);
}

/// Noise whose power falls with frequency, as that of most sounds does.
Signal pink(std::size_t samples, unsigned seed = 1) {
  Signal signal = noise(samples, seed);
  std::array<float, 3> poles{};
  for (float& sample : signal) {
    poles = {0.99F * poles[0] + 0.1F * sample, 0.963F * poles[1] + 0.3F * sample,
             0.57F * poles[2] + sample};
    sample = 0.05F * (poles[0] + poles[1] + poles[2]);
  }
  return signal;
}

/// Puts the listener and the source anywhere, with any cone and distances.
Arrange random_scene(unsigned seed, ALenum model, float speed) {
  return [=](const Loopback& device, ALuint source) {
    const OpenAl& al = device.al;
    std::mt19937 random{seed};
    const auto between = [&](float low, float high) {
      return std::uniform_real_distribution{low, high}(random);
    };
    const auto vector = [&](float most) {
      return std::array{between(-most, most), between(-most, most), between(-most, most)};
    };
    al.alDistanceModel(model);
    al.alDopplerFactor(between(0, 2));
    al.alSpeedOfSound(between(200, 500));
    al.alListenerf(AL_GAIN, between(0.3F, 1.5F));
    al.alListenerfv(AL_POSITION, vector(5).data());
    al.alListenerfv(AL_VELOCITY, vector(speed).data());
    const float turn = between(0, 7);
    const float tilt = between(-1, 1);
    const std::array orientation{3 * std::sin(turn) * std::cos(tilt),
                                 3 * std::sin(tilt),
                                 3 * std::cos(turn) * std::cos(tilt),
                                 -std::sin(turn) * std::sin(tilt),
                                 std::cos(tilt),
                                 -std::cos(turn) * std::sin(tilt)};
    al.alListenerfv(AL_ORIENTATION, orientation.data());
    al.alSourcefv(source, AL_POSITION, vector(between(0, 20)).data());
    al.alSourcefv(source, AL_VELOCITY, vector(speed).data());
    al.alSourcefv(source, AL_DIRECTION, vector(2).data());
    al.alSourcei(source, AL_SOURCE_RELATIVE, seed % 3 == 0 ? AL_TRUE : AL_FALSE);
    for (const auto& [name, low, high] : {std::tuple{AL_GAIN, 0.2F, 2.0F},
                                          {AL_MIN_GAIN, 0, 0.05F},
                                          {AL_MAX_GAIN, 0.5F, 1},
                                          {AL_REFERENCE_DISTANCE, 0.5F, 6},
                                          {AL_MAX_DISTANCE, 4, 40},
                                          {AL_ROLLOFF_FACTOR, 0, 2},
                                          {AL_CONE_INNER_ANGLE, 0, 150},
                                          {AL_CONE_OUTER_ANGLE, 150, 360},
                                          {AL_CONE_OUTER_GAIN, 0, 1}})
      al.alSourcef(source, name, between(low, high));
  };
}

TEST(OpenAlGains, DistanceConesAndPanningGiveEachSpeakerWhatOpenAlSoftGives) {
  const Signal tone = sine(500, 0.1);
  unsigned seed = 0;
  for (const ALenum model :
       {AL_NONE, AL_INVERSE_DISTANCE, AL_INVERSE_DISTANCE_CLAMPED, AL_LINEAR_DISTANCE,
        AL_LINEAR_DISTANCE_CLAMPED, AL_EXPONENT_DISTANCE, AL_EXPONENT_DISTANCE_CLAMPED}) {
    for (int round = 0; round < 20; ++round) {
      const Arrange scene = random_scene(++seed, model, 0);
      const Signal ours = heard(earshot_openal(), scene, tone);
      const Signal theirs = heard(openal_soft(), scene, tone);
      EXPECT_NEAR(decibels(rms(ours) / rms(theirs)), 0, 0.1) << "seed " << seed;
      for (const int side : {0, 1})
        EXPECT_NEAR(rms(channel_of(ours, side)), rms(channel_of(theirs, side)), 0.06 * rms(theirs))
            << seed;
    }
  }
}

TEST(OpenAlGains, DopplerGivesThePitchOfOpenAlSoft) {
  const Signal tone = sine(500, 0.1);
  double widest = 0;
  for (unsigned seed = 1; seed <= 30; ++seed) {
    const Arrange scene = random_scene(seed, AL_NONE, 40);
    const auto hertz = [&](const OpenAl& library) {
      const Signal both = heard(library, scene, tone);
      const Signal left = channel_of(both, 0);
      return hertz_in(rms(left) > rms(both) ? left : channel_of(both, 1));
    };
    const double expected = hertz(openal_soft());
    EXPECT_NEAR(hertz(earshot_openal()), expected, 0.5) << "seed " << seed;
    widest = std::max(widest, std::abs(expected - 500));
  }
  EXPECT_GT(widest, 100);
}

TEST(OpenAlGains, EachLayoutIsAboutAsLoudAsOnOpenAlSoft) {
  const Signal mono = pink(9600);
  const Signal stereo = interleave({mono, pink(9600, 2)});
  for (const Loopback::Options& options : {Loopback::Options{.channels = ALC_MONO_SOFT},
                                           {},
                                           {.hrtf = true},
                                           {.channels = ALC_7POINT1_SOFT}}) {
    // Earshot and OpenAL Soft 1.19 are as loud on headphones as in stereo. Later heads are quieter.
    const double quieter = options.hrtf && !openal_soft_version().ends_with("1.19.1") ? 3.7 : 0;
    const auto gap = [&](const Arrange& arrange, View samples, int channels) {
      return decibels(rms(heard(earshot_openal(), arrange, samples, options, channels, 9600)) /
                      rms(heard(openal_soft(), arrange, samples, options, channels, 9600))) -
             quieter;
    };
    for (const float turn : {0.0F, 0.8F, 1.6F, 2.4F, 3.14F}) {
      const Arrange around = [turn](const Loopback& device, ALuint source) {
        device.al.alSource3f(source, AL_POSITION, std::sin(turn), 0, -std::cos(turn));
      };
      EXPECT_NEAR(gap(around, mono, 1), 0, 1.5)
          << options.channels << options.hrtf << " at " << turn;
    }
    EXPECT_NEAR(gap([](const Loopback&, ALuint) {}, stereo, 2), 0, 1.5)
        << options.channels << options.hrtf;
  }
}

TEST(OpenAlGains, ALowPassTakesItsShareOffAt5kHzAndLeavesTheBass) {
  const Arrange muffle = [](const Loopback& device, ALuint source) {
    ALuint filter = 0;
    device.al.alGenFilters(1, &filter);
    device.al.alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    device.al.alFilterf(filter, AL_LOWPASS_GAIN, 0.5F);
    device.al.alFilterf(filter, AL_LOWPASS_GAINHF, 0.25F);
    device.al.alSourcei(source, AL_DIRECT_FILTER, static_cast<ALint>(filter));
  };
  for (const auto& [hertz, gain] : {std::pair{200, 0.5}, {5000, 0.125}}) {
    const Signal tone = sine(hertz, 0.1);
    const double plain = rms(heard(earshot_openal(), [](const Loopback&, ALuint) {}, tone));
    const double muffled = rms(heard(earshot_openal(), muffle, tone));
    EXPECT_NEAR(decibels(muffled / plain / gain), 0, 0.7) << hertz;
    EXPECT_NEAR(decibels(muffled / rms(heard(openal_soft(), muffle, tone))), 0, 1) << hertz;
  }
}

TEST(OpenAlGains, TheReverbIsAboutAsLoudAndAsLongAsOnOpenAlSoft) {
  const auto tail_of = [](const OpenAl& al, float decay, float distance) {
    const Loopback device{al};
    ALuint effect = 0;
    ALuint slot = 0;
    al.alGenEffects(1, &effect);
    al.alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    al.alEffectf(effect, AL_REVERB_DECAY_TIME, decay);
    al.alGenAuxiliaryEffectSlots(1, &slot);
    al.alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, static_cast<ALint>(effect));
    const ALuint source = device.source(device.buffer(pink(24'000)));
    al.alSource3i(source, AL_AUXILIARY_SEND_FILTER, static_cast<ALint>(slot), 0, 0);
    al.alSource3f(source, AL_POSITION, 0, 0, -distance);
    (void)device.render(4800);
    al.alSourcePlay(source);
    (void)device.render(26'400);
    const double early = decibels(rms(device.render(9600)));
    EXPECT_EQ(al.alGetError(), AL_NO_ERROR);
    return std::pair{early, early - decibels(rms(device.render(9600)))};
  };
  for (const auto& [decay, distance] : {std::pair{0.8F, 0.0F}, {4, 0}, {4, 8}, {4, 200}}) {
    const auto [level, fall] = tail_of(earshot_openal(), decay, distance);
    const auto [their_level, their_fall] = tail_of(openal_soft(), decay, distance);
    EXPECT_NEAR(fall / their_fall, 1, 0.25) << decay;
    // In OpenAL Soft 1.19, a shorter reverb is also quieter.
    if (decay == 4) {
      EXPECT_NEAR(level, their_level, 2) << distance;
    }
  }
}

}  // namespace
}  // namespace earshot::test

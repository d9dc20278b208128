// Random sequences of calls, right and wrong, give what they give on OpenAL Soft.

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>

#include "openal/libraries.hpp"

namespace earshot::test {
namespace {

constexpr auto source_properties = std::to_array<ALenum>(
    {AL_GAIN, AL_MIN_GAIN, AL_MAX_GAIN, AL_REFERENCE_DISTANCE, AL_ROLLOFF_FACTOR, AL_MAX_DISTANCE,
     AL_CONE_INNER_ANGLE, AL_CONE_OUTER_ANGLE, AL_CONE_OUTER_GAIN, AL_SOURCE_RELATIVE, AL_LOOPING,
     AL_POSITION, AL_DIRECTION, AL_SOURCE_STATE, AL_SOURCE_TYPE, AL_BUFFERS_QUEUED,
     AL_BUFFERS_PROCESSED, AL_SIZE, AL_FREQUENCY});

/// Makes the calls that a seed stands for, and writes down every answer.
class Caller {
 public:
  Caller(const OpenAl& library, unsigned seed) : device_{library}, al_{library}, random_{seed} {
    al_.alGenSources(4, sources_.data());
    al_.alGenBuffers(6, buffers_.data());
    for (std::size_t i = 0; i < 6; ++i) fill(buffers_[i]);
  }

  /// Returns the call, its error and the state of all sources.
  std::string step() {
    said_.clear();
    const ALuint source = pick(sources_);
    switch (below(16)) {
      case 0:
      case 1:
      case 2:
      case 3:
        change_state(source);
        break;
      case 4:
      case 5:
      case 6:
        (void)device_.render(say("render", 1 + below(1500)));
        break;
      case 7:
      case 8:
        queue(source);
        break;
      case 9:
        unqueue(source);
        break;
      case 10:
        play_with(source);
        break;
      case 11:
        set_offset(source);
        break;
      case 12:
        use_property(source);
        break;
      case 13:
        use_buffer();
        break;
      case 14:
        use_listener();
        break;
      default:
        replace_or_attach(source);
    }
    (void)has_failed();
    for (const ALuint each : std::span{sources_}.first(4)) describe(each);
    return said_;
  }

 private:
  int below(int end) { return static_cast<int>(random_() % end); }
  template <class List>
  typename List::value_type pick(const List& list) {
    return list[random_() % list.size()];
  }
  template <class T>
  T say(std::string_view what, T value) {
    said_ += fmt::format("{} {}; ", what, value);
    return value;
  }
  bool has_failed() { return say("error", al_.alGetError()) != AL_NO_ERROR; }
  [[nodiscard]] std::ptrdiff_t index_of(ALuint buffer) const {
    return std::ranges::find(buffers_, buffer) - buffers_.begin();
  }
  float any_amount() {
    return pick(std::array{-1.0F, 0.0F, 0.5F, 1.0F, 1.0F, 2.0F, 90.0F, 400.0F});
  }

  void fill(ALuint buffer, ALenum format = AL_FORMAT_MONO16, int rate = 24'000,
            int extra_bytes = 0) {
    const int size = say("bytes", pick(std::array{0, 800, 2048, 4000, 9000}) + extra_bytes);
    const std::vector<std::byte> bytes(size + 1);
    al_.alBufferData(buffer, format, bytes.data(), size, rate);
  }

  void change_state(ALuint source) {
    const std::array ids{source, pick(sources_)};
    const std::array calls{al_.alSourcePlayv,  al_.alSourcePlayv, al_.alSourcePlayv,
                           al_.alSourcePausev, al_.alSourceStopv, al_.alSourceRewindv};
    const int count = 1 + below(2);
    calls[say("state", below(6))](ids[0] == ids[1] ? 1 : count, ids.data());
  }

  void queue(ALuint source) {
    // A call with two faults may report either, so only the first name may be wrong.
    const std::array ids{pick(buffers_), buffers_[below(7)], buffers_[below(7)]};
    al_.alSourceQueueBuffers(source, say("queue", below(5) - 1), ids.data());
  }

  void unqueue(ALuint source) {
    std::array<ALuint, 3> ids{};
    al_.alSourceUnqueueBuffers(source, say("unqueue", 1 + below(3)), ids.data());
    for (const ALuint id : ids) (void)say("gave", index_of(id));
  }

  // OpenAL Soft rounds the step to 12 bits, which these pitches and rates need no more than.
  void play_with(ALuint source) {
    if (below(2) == 0) return al_.alSourcei(source, AL_LOOPING, say("loop", below(3) / 2));
    al_.alSourcef(source, AL_PITCH,
                  say("pitch", pick(std::array{0.125F, 0.5F, 1.0F, 1.5F, 6.0F, -1.0F})));
  }

  void set_offset(ALuint source) {
    const int frames = say("offset", below(3000) - 100);
    const int unit = say("unit", below(3));
    if (unit == 0) al_.alSourcei(source, AL_SAMPLE_OFFSET, frames);
    if (unit == 1) al_.alSourcei(source, AL_BYTE_OFFSET, frames);
    if (unit == 2)
      al_.alSourcef(source, AL_SEC_OFFSET, std::floor(static_cast<float>(frames) / 200) / 64);
  }

  void use_property(ALuint source) {
    const ALenum name = say("property", pick(source_properties));
    const float value = say("value", any_amount());
    const auto whole = static_cast<ALint>(value);
    const std::array values{value, 1.0F, -value};
    switch (say("setter", below(5))) {
      case 0:
        al_.alSourcef(source, name, value);
        break;
      case 1:
        al_.alSourcei(source, name, whole);
        break;
      case 2:
        al_.alSource3f(source, name, value, 1, 2);
        break;
      case 3:
        al_.alSource3i(source, name, whole, 1, 2);
        break;
      default:
        al_.alSourcefv(source, name, values.data());
    }
    (void)has_failed();
    std::array<float, 3> floats{};
    al_.alGetSourcefv(source, name, floats.data());
    (void)say("floats", fmt::format("{}", floats));
    std::array<ALint, 3> ints{};
    al_.alGetSource3i(source, name, ints.data(), &ints[1], &ints[2]);
    (void)say("integers", fmt::format("{}", ints));
  }

  void use_buffer() {
    const ALuint buffer = pick(buffers_);
    (void)say("refill", index_of(buffer));
    const ALenum format =
        say("format",
            pick(std::array{AL_FORMAT_MONO16, AL_FORMAT_MONO16, AL_FORMAT_MONO16, AL_FORMAT_MONO8,
                            AL_FORMAT_STEREO16, AL_FORMAT_STEREO_FLOAT32, AL_GAIN}));
    const int rate = say("rate", pick(std::array{24'000, 24'000, 24'000, 12'000, 48'000, 0}));
    fill(buffer, format, rate, below(8) / 7);
    (void)has_failed();
    for (const ALenum name : {AL_FREQUENCY, AL_BITS, AL_CHANNELS, AL_SIZE, AL_GAIN}) {
      ALint value = -1;
      al_.alGetBufferi(buffer, name, &value);
      (void)say("is", value);
    }
    (void)say("exists", int{al_.alIsBuffer(buffer)});
  }

  void use_listener() {
    const ALenum name =
        say("listener", pick(std::array{AL_GAIN, AL_POSITION, AL_ORIENTATION, AL_PITCH}));
    const float value = say("value", any_amount());
    const std::array values{value, 0.0F, -1.0F, 0.0F, 1.0F, 0.0F};
    switch (say("setter", below(8))) {
      case 0:
        al_.alListenerf(name, value);
        break;
      case 1:
        al_.alListener3f(name, value, 1, 2);
        break;
      case 2:
        al_.alListeneri(name, 1);
        break;
      case 3:
        al_.alDopplerFactor(value);
        break;
      case 4:
        al_.alSpeedOfSound(value);
        break;
      case 5:
        al_.alDistanceModel(AL_INVERSE_DISTANCE + below(7));
        break;
      case 6:
        al_.alEnable(name);
        break;
      default:
        al_.alListenerfv(name, values.data());
    }
    (void)has_failed();
    std::array<float, 6> floats{};
    al_.alGetListenerfv(name, floats.data());
    (void)say("floats", fmt::format("{}", floats));
    for (const ALenum each : {AL_DOPPLER_FACTOR, AL_SPEED_OF_SOUND, AL_DISTANCE_MODEL})
      (void)say("is", al_.alGetFloat(each));
  }

  void replace_or_attach(ALuint source) {
    const int choice = say("replace or attach", below(6));
    if (choice == 0) {
      ALuint& own = sources_[below(4)];
      al_.alDeleteSources(1, &own);
      (void)say("exists", int{al_.alIsSource(own)});
      al_.alGenSources(1, &own);
    } else if (ALuint& own = buffers_[below(6)]; choice == 1) {
      al_.alDeleteBuffers(1, &own);
      if (has_failed()) return;
      al_.alGenBuffers(1, &own);
      fill(own);
    } else {
      al_.alSourcei(source, AL_BUFFER, static_cast<ALint>(choice == 2 ? 0 : pick(buffers_)));
    }
  }

  void describe(ALuint source) {
    said_ += "\n";
    for (const ALenum name : {AL_SOURCE_STATE, AL_SOURCE_TYPE, AL_BUFFERS_QUEUED,
                              AL_BUFFERS_PROCESSED, AL_SAMPLE_OFFSET, AL_BYTE_OFFSET})
      said_ += fmt::format("{} ", device_.get(source, name));
    float seconds = -1;
    al_.alGetSourcef(source, AL_SEC_OFFSET, &seconds);
    said_ += fmt::format("{:.6f} ", seconds);
    (void)say("buffer", index_of(device_.get(source, AL_BUFFER)));
  }

  Loopback device_;
  const OpenAl& al_;
  std::mt19937 random_;
  // The last of each names nothing.
  std::array<ALuint, 5> sources_{0, 0, 0, 0, 9999};
  std::array<ALuint, 8> buffers_{0, 0, 0, 0, 0, 0, 0, 9999};
  std::string said_;
};

TEST(OpenAlCalls, RandomSequencesGiveTheStatesErrorsAndOffsetsOfOpenAlSoft) {
  const std::string version = openal_soft_version();
  ASSERT_THAT(version, testing::HasSubstr("ALSOFT"));
  if (!version.ends_with("1.19.1"))
    GTEST_SKIP() << "later versions refuse other calls: " << version;
  for (unsigned seed = 1; seed <= 100; ++seed) {
    Caller ours{earshot_openal(), seed};
    Caller theirs{openal_soft(), seed};
    std::string before;
    for (int step = 0; step < 500; ++step) {
      const std::string expected = theirs.step();
      ASSERT_EQ(ours.step(), expected)
          << "seed " << seed << ", step " << step << ", after " << before;
      before = expected;
    }
  }
}

}  // namespace
}  // namespace earshot::test

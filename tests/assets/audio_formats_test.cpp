#include <gmock/gmock.h>
#include <sndfile.h>

#include <fstream>

#include "support/allocations.hpp"
#include "support/decode.hpp"
#include "support/disk.hpp"

namespace earshot::test {
namespace {

struct Format {
  const char* name;
  int code;
  double error;  // The most that the codec changes the test tones, as RMS.
};

constexpr auto formats = std::to_array<Format>({
    {"Pcm8", SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 6e-3},
    {"Pcm16", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 3e-5},
    {"Pcm24", SF_FORMAT_WAV | SF_FORMAT_PCM_24, 2e-7},
    {"Pcm32", SF_FORMAT_WAV | SF_FORMAT_PCM_32, 1e-7},
    {"Float", SF_FORMAT_WAV | SF_FORMAT_FLOAT, 1e-7},
    {"Double", SF_FORMAT_WAV | SF_FORMAT_DOUBLE, 1e-7},
    {"BigEndian", SF_FORMAT_WAV | SF_FORMAT_PCM_16 | SF_ENDIAN_BIG, 3e-5},
    {"Extensible", SF_FORMAT_WAVEX | SF_FORMAT_PCM_24, 2e-7},
    {"Rf64", SF_FORMAT_RF64 | SF_FORMAT_FLOAT, 1e-7},
    {"MuLaw", SF_FORMAT_WAV | SF_FORMAT_ULAW, 6e-3},
    {"ALaw", SF_FORMAT_WAV | SF_FORMAT_ALAW, 6e-3},
    {"ImaAdpcm", SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM, 8e-3},
    {"MsAdpcm", SF_FORMAT_WAV | SF_FORMAT_MS_ADPCM, 8e-3},
    {"Flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 2e-7},
    {"Vorbis", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 0.012},
    {"Opus", SF_FORMAT_OGG | SF_FORMAT_OPUS, 0.016},
    {"Mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 0.012},
});

class EachFormat : public testing::TestWithParam<Format> {
 protected:
  // One frame's slip in either tone is an error of 0.04 or more.
  Signal left = sine(997, 3.0001);
  Signal right = sine(1499, 3.0001);
  Blob file = encode(interleave({left, right}), 48'000, 2, GetParam().code);
};

double rms_difference(View a, View b) {
  Signal difference(std::min(a.size(), b.size()));
  for (std::size_t i = 0; i < difference.size(); ++i) difference[i] = a[i] - b[i];
  return rms(difference);
}

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
void PrintTo(const Format& format, std::ostream* out) {
  *out << format.name;
}  // NOLINT: GoogleTest's name.

TEST_P(EachFormat, GivesBackItsSamplesInPlace) {
  const AudioInfo info = info_of(file).value();
  EXPECT_EQ(info.rate, 48'000);
  EXPECT_EQ(info.channels, 2);
  EXPECT_FALSE(info.cut_short);
  if (info.format == "WAV (IMA ADPCM)") {  // This encoder does not record where its padding starts.
    EXPECT_EQ(info.frames, (std::ssize(left) + 2040) / 2041 * 2041);
  } else {
    EXPECT_EQ(info.frames, std::ssize(left));
  }
  const Stereo heard = decode(file);
  EXPECT_LT(rms_difference(heard.left, left), GetParam().error);
  EXPECT_LT(rms_difference(heard.right, right), GetParam().error);
}

TEST_P(EachFormat, SeeksToTheSample) {
  const Stereo whole = decode(file);
  AudioReader reader = reader_of(file).value();
  for (const std::int64_t first : {100'001, 7, 143'000, 50'000, 0}) {
    // Opus needs a long run-up to reach the very same samples.
    EXPECT_LT(
        rms_difference(read_frames(reader, first, 1000).left, View{whole.left}.subspan(first)),
        reader.info().format == "Opus" ? 1e-4 : 1e-6)
        << first;
  }
}

TEST_P(EachFormat, CutShortPlaysWhatIsThereAndSaysSo) {
  const Stereo whole = decode(file);
  for (const std::size_t size : {file.size() * 3 / 4, file.size() * 9 / 10 + 1}) {
    const Blob part = file.substr(0, size);
    const AudioInfo info = info_of(part).value();
    EXPECT_TRUE(info.cut_short);
    EXPECT_GT(info.frames, 40'000);
    EXPECT_LT(info.frames, std::ssize(left));
    const Stereo heard = decode(part);
    EXPECT_LT(largest_difference(heard.left, View{whole.left}.first(heard.left.size())), 1e-6);
  }
}

TEST_P(EachFormat, DamageGivesAnErrorOrFiniteSamplesAndNoLargeAllocation) {
  std::mt19937 random{7};
  const Blob start = file.substr(0, 12'000);
  for (int round = 0; round < 150; ++round) {
    Blob damaged = start.substr(0, round < 50 ? std::size_t{3} * round : start.size());
    for (int i = 0; i < 4 && round >= 50; ++i) {
      damaged[random() % (round % 2 == 0 ? 100 : damaged.size())] =
          static_cast<char>(round % 3 == 0 ? 0xff : random());
    }
    const AllocationWatch watch;
    if (auto reader = reader_of(damaged)) {
      EXPECT_LE(
          peak(read_frames(*reader, 0, std::min<std::int64_t>(reader->info().frames, 50'000)).left),
          1024);
    } else {
      EXPECT_THAT(reader.error().message, testing::StartsWith("test: "));
    }
    EXPECT_LT(watch.largest, 4 << 20);
  }
}

INSTANTIATE_TEST_SUITE_P(Audio, EachFormat, testing::ValuesIn(formats),
                         [](const auto& each) { return each.param.name; });

struct Vector {
  std::string name;
  int rate = 0, channels = 0;
  std::int64_t frames = 0;
  double duration_ms = 0;
};

void check_vector(const std::filesystem::path& path, const Vector& expected) {
  SCOPED_TRACE(expected.name);
  const Blob file = read_blob(path);
  const auto info = info_of(file);
  ASSERT_TRUE(info) << info.error();
  EXPECT_EQ(info->rate, expected.rate);
  EXPECT_EQ(info->channels, expected.channels);
  EXPECT_EQ(info->frames, expected.frames);
  EXPECT_NEAR(static_cast<double>(info->duration().count()), expected.duration_ms * 1000, 1);
  EXPECT_FALSE(info->cut_short);

  const Stereo heard = decode(file);
  if (expected.channels > 2 || info->format == "MP3") return;
  Signal second_opinion = channel_of(read_recording(path).samples, 0, expected.channels);
  for (float& sample : second_opinion) sample = std::clamp(sample, -16.0F, 16.0F);
  EXPECT_LT(largest_difference(heard.left, second_opinion), 1e-6);
}

TEST(Vectors, EveryAudioFileHasItsExpectedLengthAndDecodesToIt) {
  const auto folder = vectors_folder();
  if (!folder) GTEST_SKIP() << "EARSHOT_VECTORS is not set";
  std::ifstream table{*folder / "audio/expected.tsv"};
  table.ignore(1000, '\n');
  int checked = 0;
  for (Vector row; table >> row.name >> row.rate >> row.channels >> row.frames >> row.duration_ms;
       ++checked) {
    check_vector(*folder / "audio" / row.name, row);
  }
  EXPECT_GE(checked, 31);
}

}  // namespace
}  // namespace earshot::test

// Earshot's WAV decoders, with libsndfile as the oracle.

#include <gmock/gmock.h>
#include <sndfile.h>

#include "support/decode.hpp"
#include "support/disk.hpp"

namespace earshot::test {
namespace {

Signal by_libsndfile(const Blob& file) {
  const TemporaryFolder folder;
  folder.write("a.wav", file);
  return read_recording(folder / "a.wav").samples;
}

void expect_same_samples(const Blob& file, int channels) {
  const Signal expected = by_libsndfile(file);
  const Stereo heard = decode(file);
  ASSERT_GE(heard.left.size(), 5000);
  // Mid and side round a stereo file's samples once more.
  const double error = channels == 1 ? 0 : 2e-7;
  const auto compare = [&](View ours, int channel, std::size_t first) {
    const Signal theirs = channel_of(expected, channel, channels);
    ASSERT_GE(theirs.size(), first + ours.size());
    EXPECT_LE(largest_difference(ours, View{theirs}.subspan(first, ours.size())), error);
  };
  compare(heard.left, 0, 0);
  compare(heard.right, channels - 1, 0);
  AudioReader reader = reader_of(file).value();
  for (const std::int64_t first : {4001, 3, 2041, 0})
    compare(read_frames(reader, first, 900).left, 0, first);
}

TEST(WavSamples, EveryEncodingAndByteOrderGivesLibsndfilesSamples) {
  for (const int encoding : {SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32,
                             SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE, SF_FORMAT_ULAW, SF_FORMAT_ALAW,
                             SF_FORMAT_IMA_ADPCM, SF_FORMAT_MS_ADPCM}) {
    for (const int order : {SF_ENDIAN_LITTLE, SF_ENDIAN_BIG}) {
      for (const int channels : {1, 2}) {
        SCOPED_TRACE(testing::Message{} << encoding << ' ' << order << ' ' << channels);
        expect_same_samples(
            encode(noise(24'002), 22'050, channels, SF_FORMAT_WAV | encoding | order), channels);
      }
    }
  }
}

TEST(WavSamples, SoDoCodesThatNoEncoderWouldChoose) {
  std::mt19937 random{1};
  for (const int encoding : {SF_FORMAT_PCM_U8, SF_FORMAT_PCM_24, SF_FORMAT_ULAW, SF_FORMAT_ALAW,
                             SF_FORMAT_IMA_ADPCM, SF_FORMAT_MS_ADPCM}) {
    for (const int channels : {1, 2}) {
      SCOPED_TRACE(testing::Message{} << encoding << ' ' << channels);
      Blob file = encode(noise(24'000), 8000, channels, SF_FORMAT_WAV | encoding);
      for (std::size_t at = file.find("data") + 8; at < file.size(); ++at)
        file[at] = static_cast<char>(random());
      expect_same_samples(file, channels);
    }
  }
}

}  // namespace
}  // namespace earshot::test

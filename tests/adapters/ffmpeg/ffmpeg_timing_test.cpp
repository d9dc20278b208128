#include <gmock/gmock.h>

#include "converted.hpp"
#include "earshot/ffmpeg.hpp"

namespace earshot::test {
namespace {

/// The left channel of up to `frames` frames.
Signal read_left(Decoder& decoder, std::int64_t frames) {
  Signal both(2 * frames);
  std::int64_t done = 0;
  for (std::int64_t count = 1; count > 0 && done < frames; done += count)
    count = decoder.read(both.data() + 2 * done, frames - done);
  both.resize(2 * done);
  return channel_of(both, 0);
}

TEST(FfmpegTiming, AFileThatStatesNoLengthIsMeasuredAndNotGuessedFromItsBitRate) {
  for (const bool starts_loud : {true, false}) {
    Signal samples = noise(std::size_t{3} * 48'000);
    samples.resize(std::size_t{10} * 48'000);
    if (!starts_loud) std::ranges::reverse(samples);
    for (const auto& [arguments, name] :
         {std::pair{"-c:a aac -q:a 1", "a.aac"}, {"-c:a libopus -live 1", "a.webm"}}) {
      const auto opened =
          open_with_ffmpeg(open_blob(converted(float_wav(samples), arguments, name)));
      ASSERT_TRUE(opened) << name;
      EXPECT_NEAR(static_cast<double>(opened->frames), 480'000, 2048) << name;
    }
  }
}

TEST(FfmpegTiming, ASeekGivesTheFramesThatPlayingFromTheStartDoes) {
  Signal sweep(std::size_t{8} * 48'000);
  for (std::size_t i = 0; i < sweep.size(); ++i) {
    const auto frame = static_cast<double>(i);
    sweep[i] = static_cast<float>(0.5 * std::sin(frame * (0.1 + frame * 2e-7)));
  }
  for (const auto& [arguments, name] : {std::pair{"-c:a libopus", "opus.webm"},
                                        {"-c:a libvorbis", "vorbis.webm"},
                                        {"-c:a wmav2 -ar 44100", "a.wma"},
                                        {"-c:a aac", "a.aac"},
                                        {"-c:a aac", "a.m4a"},
                                        {"-c:a aac -ar 44100", "aac.mkv"},
                                        {"-c:a flac -ar 44100", "flac.mkv"},
                                        {"-c:a libmp3lame", "a.avi"},
                                        {"-c:a ac3", "a.ts"}}) {
    const DecodedFile opened =
        open_with_ffmpeg(open_blob(converted(float_wav(sweep), arguments, name))).value();
    EXPECT_NEAR(static_cast<double>(opened.frames) / opened.rate, 8, 0.1) << name;
    const Signal whole = read_left(*opened.decoder, opened.frames);
    for (const std::int64_t first : {300'001, 0, 123'456, 700, 50'000, 222'222}) {
      ASSERT_TRUE(opened.decoder->seek(first)) << name;
      // One frame's slip is an error of 0.05 or more.
      EXPECT_LT(
          largest_difference(read_left(*opened.decoder, 4000), View{whole}.subspan(first, 4000)),
          0.02)
          << name << " at " << first;
    }
  }
}

}  // namespace
}  // namespace earshot::test

// Music and movies whose files have more than two channels.

#include <gmock/gmock.h>
#include <sndfile.h>

#include "support/disk.hpp"
#include "support/surround.hpp"

namespace earshot::test {
namespace {

using testing::IsEmpty;

/// A float WAV, with a channel mask unless that is 0.
Blob wav_of(const Signal& samples, int channels, std::uint32_t mask, int rate = 48'000,
            const Blob& more = {}) {
  if (mask == 0) return float_wav(samples, rate, channels, more);
  const Blob float_guid{"\3\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71", 16};
  const Blob format = format_chunk(0xfffe, channels, rate, 32).substr(8) + little(22, 2) +
                      little(32, 2) + little(mask) + float_guid;
  const Blob data(reinterpret_cast<const char*>(samples.data()), 4 * samples.size());
  return riff(chunk("fmt ", format) + chunk("data", data) + more);
}

struct Arrangement {
  std::uint32_t mask;
  std::vector<Feed> feeds;
};

const std::vector<Arrangement>& arrangements() {
  using namespace feeds;
  static const std::vector<Arrangement> all{
      {0, {left, right, centre}},
      {0, {left, right, back_left, back_right}},
      {0, {left, right, centre, back_left, back_right}},
      {0x3f, {left, right, centre, subwoofer, back_left, back_right}},
      {0x60f, {left, right, centre, subwoofer, side_left, side_right}},
      {0, {left, right, centre, subwoofer, back_centre, side_left, side_right}},
      {0x63f, {left, right, centre, subwoofer, back_left, back_right, side_left, side_right}},
      {0x0b, {left, right, subwoofer}},
      {0x2d003, {left, right, high_left, high_right, high_left, high_right}},
  };
  return all;
}

constexpr std::array layouts{Speakers::stereo, Speakers::headphones, Speakers::mono,
                             Speakers::surround_5_1, Speakers::surround_7_1};

TEST(SurroundFiles, EachChannelOfATrackOrAMovieReachesItsSpeakerOnEveryLayout) {
  for (const auto& [mask, feeds] : arrangements()) {
    const Blob file = wav_of(tones_for(feeds, 1.6), static_cast<int>(feeds.size()), mask);
    for (const Speakers speakers : layouts) {
      for (const bool is_streamed_movie : {false, true}) {
        SCOPED_TRACE(testing::Message()
                     << feeds.size() << " channels, mask " << mask << ", layout "
                     << static_cast<int>(speakers) << ", movie " << is_streamed_movie);
        Cinema cinema{{.stream_from = is_streamed_movie ? 1s : 10s, .speakers = speakers}};
        cinema.files->add("a", file);
        ASSERT_TRUE(is_streamed_movie ? cinema.client.play_movie("a")
                                      : cinema.server.soundtrack().play({"a"}));
        (void)cinema.listen(950ms);
        // A stream passes from its head to its ring within this stretch.
        EXPECT_TRUE(plays_tones(cinema.listen(200ms), feeds));
        EXPECT_EQ(cinema.client.stats().open_streams, is_streamed_movie ? 1 : 0);
        EXPECT_THAT(cinema.problems, IsEmpty());
      }
    }
  }
}

TEST(SurroundFiles, EveryChannelLoopsWithoutASeam) {
  const auto& [mask, feeds] = arrangements()[6];
  for (const int rate : {44'100, 96'000}) {
    for (const Time stream_from : {10s, 1s}) {
      // Every tone has whole cycles in a tenth of a second. What follows the loop is silent.
      for (const int tenths : {1, 12}) {
        Signal samples = tones_for(feeds, 0.1 + 0.1 * tenths, rate);
        samples.resize(feeds.size() * 2 * rate);
        Cinema cinema{{.stream_from = stream_from, .speakers = Speakers::surround_7_1}};
        cinema.files->add("a", wav_of(samples, 8, mask, rate,
                                      sampler_chunk(rate / 10, (1 + tenths) * rate / 10 - 1)));
        ASSERT_TRUE(cinema.server.soundtrack().play({"a"}, {.loop_points = true}));
        (void)cinema.listen(1200ms);
        EXPECT_TRUE(plays_tones(cinema.listen(1500ms), feeds))
            << rate << " Hz, " << tenths << " tenths, streamed from " << stream_from.count();
      }
    }
  }
}

TEST(SurroundFiles, ATrackPlaysOnThroughEachChangeOfSpeakers) {
  const auto& [mask, feeds] = arrangements()[6];
  for (const Time stream_from : {10s, 1s}) {
    Cinema cinema{{.stream_from = stream_from}};
    cinema.files->add("a", wav_of(tones_for(feeds, 4), 8, mask));
    ASSERT_TRUE(cinema.server.soundtrack().play({"a"}));
    for (const Speakers speakers :
         {Speakers::stereo, Speakers::surround_7_1, Speakers::mono, Speakers::surround_5_1,
          Speakers::surround_7_1, Speakers::headphones}) {
      cinema.client.set_speakers(speakers);
      (void)cinema.listen(300ms);
      EXPECT_TRUE(plays_tones(cinema.listen(200ms), feeds)) << static_cast<int>(speakers);
    }
  }
}

TEST(SurroundFiles, AChannelThatFallsSilentLeavesNothingInAStreamsRing) {
  const auto& [mask, feeds] = arrangements()[0];
  Signal samples = tones_for(feeds, 5);
  for (std::size_t frame = 72'000; frame < 240'000; ++frame) samples[3 * frame + 2] = 0;
  Cinema cinema{{.stream_from = 1s, .speakers = Speakers::surround_5_1}};
  cinema.files->add("a", wav_of(samples, 3, mask));
  ASSERT_TRUE(cinema.client.play_movie("a"));
  (void)cinema.listen(2s);
  EXPECT_TRUE(plays_tones(cinema.listen(2s), {feeds::left, feeds::right}));
}

/// Whether the file, played as a movie on 7.1, gives each tone to the speakers of its feed.
testing::AssertionResult plays_on_7_1(const Blob& file, const std::vector<Feed>& feeds,
                                      double tolerance = exact, DecoderFactory other_formats = {}) {
  Cinema cinema{{.other_formats = std::move(other_formats), .speakers = Speakers::surround_7_1}};
  cinema.files->add("a", file);
  EXPECT_TRUE(cinema.client.play_movie("a"));
  (void)cinema.listen(300ms);
  return plays_tones(cinema.listen(200ms), feeds, tolerance);
}

TEST(SurroundFiles, VorbisAndOpusHaveTheirOwnOrder) {
  using namespace feeds;
  for (const int codec : {SF_FORMAT_VORBIS, SF_FORMAT_OPUS}) {
    for (const std::vector<Feed>& order : std::vector<std::vector<Feed>>{
             {left, centre, right},
             {left, right, back_left, back_right},
             {left, centre, right, back_left, back_right},
             {left, centre, right, back_left, back_right, subwoofer},
             {left, centre, right, side_left, side_right, back_centre, subwoofer},
             {left, centre, right, side_left, side_right, back_left, back_right, subwoofer}}) {
      const auto channels = static_cast<int>(order.size());
      EXPECT_TRUE(plays_on_7_1(encode(tones_for(order, 1), 48'000, channels, SF_FORMAT_OGG | codec),
                               order, lossy))
          << channels << " channels of codec " << codec;
    }
  }
}

TEST(SurroundFiles, FlacHasWavsOrderUnlessATagGivesAMask) {
  const std::vector<Feed>& usual = arrangements()[3].feeds;
  const Blob flac = encode(tones_for(usual, 1), 48'000, 6, SF_FORMAT_FLAC | SF_FORMAT_PCM_24);
  const auto tagged = [&](const std::string& mask) {
    const Blob tag = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=" + mask;
    const Blob comments = little(0) + little(1) + little(tag.size()) + tag;
    constexpr std::size_t after_stream_info = 42;
    return Blob{flac}.insert(after_stream_info,
                             Blob{"\4\0\0", 3} + little(comments.size(), 1) + comments);
  };
  EXPECT_TRUE(plays_on_7_1(flac, usual));
  EXPECT_TRUE(plays_on_7_1(tagged("0x060F"), arrangements()[4].feeds));
  for (const char* bad : {"", "0x", "0x3", "0xFFFFFFFFF", "sides"})
    EXPECT_TRUE(plays_on_7_1(tagged(bad), usual)) << bad;
}

TEST(SurroundFiles, AHostsDecoderMayGiveAMask) {
  class Tones final : public Decoder {
   public:
    std::int64_t read(float* into, std::int64_t frames) override {
      frames = std::min(frames, std::ssize(samples_) / 6 - at_);
      std::copy_n(samples_.data() + 6 * at_, 6 * frames, into);
      at_ += frames;
      return frames;
    }
    bool seek(std::int64_t frame) override {
      at_ = frame;
      return true;
    }

   private:
    Signal samples_ = tones_for(arrangements()[3].feeds, 1);
    std::int64_t at_ = 0;
  };
  for (const Arrangement& arrangement :
       {Arrangement{0, arrangements()[3].feeds}, arrangements()[4]}) {
    EXPECT_TRUE(plays_on_7_1("the host's own format", arrangement.feeds, exact,
                             [&](std::unique_ptr<File> /*file*/) -> Result<DecodedFile> {
                               return DecodedFile{std::make_unique<Tones>(), 48'000, 6, 48'000,
                                                  arrangement.mask};
                             }));
  }
}

TEST(SurroundFiles, TheCacheCountsEachKeptChannelAndAnEffectKeepsOnlyTheDownmix) {
  const auto cached = [](const std::vector<Feed>& feeds, bool as_music,
                         std::size_t cache_bytes = std::size_t{128} << 20) {
    Cinema cinema{{.cache_bytes = cache_bytes}};
    cinema.files->add("a", wav_of(tones_for(feeds, 4), static_cast<int>(feeds.size()), 0));
    EXPECT_TRUE(as_music ? cinema.client.play_movie("a").has_value()
                         : cinema.server.play("a").has_value());
    (void)cinema.listen(200ms);
    constexpr double one_channel = 4 * 48'000 * 2 * sizeof(std::int16_t);
    return static_cast<double>(cinema.client.stats().cache_bytes) / one_channel;
  };
  const std::vector<Feed>& six = arrangements()[3].feeds;
  EXPECT_NEAR(cached({feeds::left, feeds::right}, true), 2, 0.1);
  EXPECT_NEAR(cached(arrangements()[0].feeds, true), 3, 0.1);
  EXPECT_NEAR(cached(six, true), 6, 0.15);
  EXPECT_NEAR(cached(six, false), 2, 0.1);
  // Six channels would fill a quarter of this cache, so only their first second is held.
  EXPECT_NEAR(cached(six, true, 16'000'000), 1.5, 0.1);
  EXPECT_NEAR(cached(six, false, 16'000'000), 2, 0.1);
}

}  // namespace
}  // namespace earshot::test

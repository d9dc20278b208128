#include "earshot/ffmpeg.hpp"

#include <gmock/gmock.h>

#include "converted.hpp"
#include "support/surround.hpp"

namespace earshot::test {
namespace {

class Ffmpeg : public testing::Test {
 protected:
  /// The file then exists only in a mount.
  void convert(const Signal& samples, const std::string& arguments, const std::string& name) const {
    game.files->add(name, converted(float_wav(samples), arguments, name));
  }

  Game game;
  Player& ann =
      game.join({.client = {.other_formats = open_with_ffmpeg, .loading = Loading::in_step}});
};

TEST_F(Ffmpeg, AMoviesAudioTrackPlaysToItsEnd) {
  for (const auto& [codec, name] :
       {std::pair{"aac", "intro.mp4"}, {"libmp3lame", "intro.avi"}, {"flac", "intro.mkv"}}) {
    convert(sine(440, 11),
            std::string{"-f lavfi -i color=s=32x32:r=5:d=11 -c:v mpeg4 -c:a "} + codec, name);
    const Time began = game.now();
    ASSERT_TRUE(ann.client->play_movie(name));
    game.wait(12s);
    const Tone tone = fit_tone(ann.left_by_the_clock(began + 500ms, began + 10'900ms), 440);
    EXPECT_NEAR(tone.level, 0.5, 0.03) << name;
    EXPECT_GT(tone.sinad_db, 20) << name;
    EXPECT_EQ(ann.client->movie_position(), std::nullopt);
  }
  EXPECT_THAT(ann.problems, testing::IsEmpty());
}

TEST_F(Ffmpeg, AnotherCodecIsMusicThatSeeksToTheSample) {
  const Signal hiss = noise(576'000);
  for (const auto& [arguments, name] : {std::pair{"-c:a alac", "song.m4a"}, {"", "song.aiff"}}) {
    convert(hiss, arguments, name);
    const Time began = game.now();
    ASSERT_TRUE(game.server->soundtrack().play({name}, {.offset = 7s}));
    game.wait(3s);
    EXPECT_LT(largest_difference(ann.left(began + 10ms, began + 2010ms),
                                 View{hiss}.subspan(336'480, 96'000)),
              2e-4)
        << name;
  }
}

TEST_F(Ffmpeg, AMovieKeepsItsSpeakersAfterASeek) {
  using namespace feeds;
  struct Movie {
    std::string layout, codec;
    std::vector<Feed> feeds;
  };
  for (const Movie& movie : std::vector<Movie>{
           {"5.1(side)", "ac3", {left, right, centre, subwoofer, side_left, side_right}},
           {"5.1", "aac", {left, right, centre, subwoofer, back_left, back_right}},
           {"4.0", "ac3", {left, right, centre, back_centre}},
           {"7.1",
            "flac",
            {left, right, centre, subwoofer, back_left, back_right, side_left, side_right}}}) {
    const auto channels = static_cast<int>(movie.feeds.size());
    std::string map;
    for (int i = 0; i < channels; ++i) map += (i > 0 ? "|" : "") + std::to_string(i);
    const Blob file =
        converted(float_wav(tones_for(movie.feeds, 4), 48'000, channels),
                  "-af 'channelmap=" + map + ":" + movie.layout + "' -c:a " + movie.codec, "a.mkv");
    for (const Speakers speakers : {Speakers::stereo, Speakers::surround_7_1}) {
      Cinema cinema{{.other_formats = open_with_ffmpeg, .stream_from = 1s, .speakers = speakers}};
      cinema.files->add("a.mkv", file);
      ASSERT_TRUE(cinema.client.play_movie("a.mkv", 2s));
      (void)cinema.listen(300ms);
      EXPECT_TRUE(plays_tones(cinema.listen(500ms), movie.feeds, lossy)) << movie.layout;
    }
  }
}

TEST_F(Ffmpeg, JunkOrAPlaylistOfOtherFilesIsOneMessage) {
  const TemporaryFolder folder;
  folder.write("private.wav", float_wav(sine(440, 1)));
  game.files->add("junk.mp4", Blob(5000, 'x'));
  game.files->add("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" +
                                   (folder / "private.wav").string() + "\n#EXT-X-ENDLIST\n");
  ASSERT_TRUE(game.server->soundtrack().play({"junk.mp4", "list.m3u8"}));
  game.wait(1s);
  EXPECT_EQ(peak(ann.left(0s, 900ms)), 0);
  EXPECT_THAT(ann.problems,
              testing::AllOf(testing::SizeIs(2),
                             testing::Each(testing::Field(
                                 &Error::message, testing::HasSubstr("FFmpeg cannot play it")))));
}

}  // namespace
}  // namespace earshot::test

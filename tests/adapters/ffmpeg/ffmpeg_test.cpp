#include "earshot/ffmpeg.hpp"

#include <gmock/gmock.h>

#include "support/disk.hpp"
#include "support/game.hpp"

namespace earshot::test {
namespace {

class Ffmpeg : public testing::Test {
 protected:
  /// Has the ffmpeg command turn `samples` into a file, which then exists only in a mount.
  void convert(const Signal& samples, const std::string& arguments, const std::string& name) const {
    const TemporaryFolder folder;
    folder.write("in.wav", float_wav(samples));
    const std::string line = "cd '" + folder.path().string() +
                             "' && ffmpeg -v error -nostdin -i in.wav " + arguments + " " + name;
    ASSERT_EQ(std::system(line.c_str()), 0);
    game.files->add(name, read_blob(folder / name));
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

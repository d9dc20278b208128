#include "support/command.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

using SceneSongMusic = CommandTest;

TEST_F(SceneSongMusic, AMidiFileIsMusicAndAnEffectOnTheSystemsBank) {
  constexpr Instrument flute = 73;
  folder.write("low.mid", written(song_of({note(0, 2, 69)}, flute), SongFormat::midi));
  folder.write("high.mid", written(song_of({note(0, 1, 76)}, flute), SongFormat::midi));
  const Run run = render(R"(music.play("low.mid") wait(4) sound("high.mid") wait(1))");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.err, "");
  EXPECT_GT(fit_tone(heard(0, 1.2, 1.3), 440).level, 0.02);
  EXPECT_LT(fit_tone(heard(0, 4.6, 4.7), 440).level, 0.002);
  EXPECT_GT(fit_tone(heard(0, 4.6, 4.7), 659.26).level, 0.02);
}

}  // namespace
}  // namespace earshot::test

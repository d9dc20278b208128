#include "earshot/openmpt.hpp"

#include <gmock/gmock.h>

#include "support/disk.hpp"
#include "support/game.hpp"
#include "support/paths.hpp"

namespace earshot::test {
namespace {

/// A MOD of three patterns of 8 rows, or 0.96 s, each. Each holds one note, an octave above the
/// last, and the third jumps back to the second.
Blob octaves() {
  const auto big16 = [](int value) {
    return Blob{static_cast<char>(value >> 8), static_cast<char>(value)};
  };
  Blob file(1080, '\0');
  file.replace(42, 8, big16(16) + big16(64) + big16(0) + big16(16));
  file.replace(950, 5, Blob{3, 127, 0, 1, 2});
  file += "M.K.";
  for (const int period : {856, 428, 214}) {
    Blob pattern(1024, '\0');
    pattern.replace(0, 4, big16(period) + big16(0x1000));
    pattern.replace(7 * 16 + 6, 2, big16(period == 214 ? 0xb01 : 0xd00));
    file += pattern;
  }
  for (const float sample : sine(1, 1, 32)) file += static_cast<char>(std::lround(200 * sample));
  return file;
}
constexpr double lowest_hertz = 3'546'895.0 / 856 / 32;

class Openmpt : public testing::Test {
 protected:
  Openmpt() { game.files->add("a.mod", octaves()); }

  /// Which note is heard just after the start of the `index`th pattern, and just before its end.
  void expect_notes(const std::vector<int>& notes, Time first_start = {}) {
    for (int index = 0; index < std::ssize(notes); ++index) {
      for (const Time within : {Time{20ms}, Time{850ms}}) {
        const Time from = first_start + index * 960ms + within;
        if (from < Time{0}) continue;
        const double expected = lowest_hertz * (1 << notes[index]);
        EXPECT_NEAR(hertz_in(ann.left(from, from + 90ms)), expected, expected / 10) << index;
      }
    }
    EXPECT_THAT(ann.problems, testing::IsEmpty());
  }

  Game game;
  Player& ann =
      game.join({.client = {.other_formats = open_with_openmpt, .loading = Loading::in_step}});
};

TEST_F(Openmpt, AModuleLastsItsPatternsAndAShortFade) {
  const DecodedFile opened =
      open_with_openmpt(open_blob(read_blob(source_path("tests/fixtures/audio/tone.mod")))).value();
  EXPECT_NEAR(static_cast<double>(opened.frames) / opened.rate, 7.78, 0.001);
}

TEST_F(Openmpt, AOneShotPlaysOnce) {
  ASSERT_TRUE(game.server->set_length("a.mod", 2980ms));
  game.play("a.mod");
  game.wait(4s);
  expect_notes({0, 1, 2});
  EXPECT_EQ(peak(ann.left(3s, 3800ms)), 0);
}

TEST_F(Openmpt, ALoopGoesBackToTheModulesOwnRestart) {
  ASSERT_TRUE(game.server->set_length("a.mod", 2980ms));
  game.play("a.mod", {.loop = true});
  game.wait(8s);
  expect_notes({0, 1, 2, 1, 2, 1, 2, 1});
}

TEST_F(Openmpt, ALoopMayBeJoinedInALaterRound) {
  ASSERT_TRUE(game.server->set_length("a.mod", 2980ms));
  game.play("a.mod", {.loop = true, .offset = 5 * 960ms + 500ms});
  game.wait(3s);
  expect_notes({1, 2, 1}, -500ms);
}

TEST_F(Openmpt, MusicSeeksIntoANoteThatIsSounding) {
  ASSERT_TRUE(game.server->soundtrack().play({"a.mod"}, {.offset = 1700ms}));
  game.wait(2s);
  expect_notes({1, 2}, -740ms);
}

TEST_F(Openmpt, JunkIsRefusedWithItsCause) {
  EXPECT_THAT(open_with_openmpt(open_blob(Blob(5000, 'x'))).error().message,
              testing::HasSubstr("not a tracker module"));
}

}  // namespace
}  // namespace earshot::test

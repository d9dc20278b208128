// A performed song's controllers, slides and levelling.

#include <random>

#include "performance/song/loudness.hpp"
#include "support/chunks.hpp"
#include "support/concert.hpp"

namespace earshot::test {
namespace {

TEST(PerformedControls, EveryControllerAndSlideArrives) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    std::mt19937 random{seed};
    const auto upto = [&](int most) { return static_cast<int>(random() % (most + 1)); };
    Controls controls;
    std::vector<Note> notes{note(0, 12)};
    for (int step = 1; step < 120; ++step) {
      const int number = upto(1) == 0 ? upto(119) : 126 + upto(129);
      controls.set_position(static_cast<Controller>(number), Seconds{step * 0.1},
                            static_cast<float>(upto(127)) / 127);
      Note& slid = notes.emplace_back(note(step * 0.1, 0.04));
      slid.glide = static_cast<std::int8_t>(upto(2) == 0 ? 0 : upto(254) - 127);
      slid.glide_ms = static_cast<std::uint16_t>(slid.glide == 0 ? 0 : 1 + upto(16'000));
    }
    const std::vector<song::Chunk> chunks = chunks_of(song_of(notes, 0, controls));
    Controls received;
    for (const song::Chunk& chunk : chunks)
      for (const song::Chunk::Channel& channel : chunk.channels) chunk.draw(channel, received);
    const std::vector<Note> sent = notes_in(chunks, 0);
    ASSERT_EQ(sent.size(), notes.size());
    for (int step = 0; step < 120; ++step) {
      ASSERT_EQ(sent[step].glide, notes[step].glide);
      ASSERT_EQ(sent[step].glide_ms, notes[step].glide_ms);
      for (int number = 0; number < 256; ++number) {
        const auto controller = static_cast<Controller>(number);
        const Seconds at{step * 0.1 + 0.05};
        ASSERT_NEAR(received.position(controller, at), controls.position(controller, at), 0.015);
      }
    }
  }
}

TEST(PerformedControls, ThoseAtRestAreNotSent) {
  Controls controls;
  controls.set_position(Controller::modulation, Seconds{1}, 1);
  controls.set_position(Controller::modulation, Seconds{2}, 0);
  const std::vector<song::Chunk> chunks = chunks_of(song_of({note(0, 7)}, 0, controls));
  EXPECT_EQ(chunks.at(0).channels.at(0).curves.size(), 1);
  EXPECT_THAT(chunks.at(1).channels.at(0).curves, testing::IsEmpty());
}

TEST(PerformedControls, ReachANoteThatIsDyingAway) {
  Controls controls;
  controls.bend.set(Seconds{6}, 1);
  const auto chunks = chunks_of(song_of({note(0, 3), note(9, 1)}, 0, controls));
  EXPECT_TRUE(chunks.at(1).channels.at(0).curves.contains(song::bend_control));
}

TEST(PerformedControls, ReachAHeldNoteAndALateJoinerAndReturnToRest) {
  Controls controls;
  controls.bend.set(Seconds{5}, 2);
  controls.bend.set(Seconds{16}, 0);
  Concert game;
  Player& ann = game.enter();
  const Player& bob = game.enter();
  ASSERT_TRUE(
      ann.client->performer().play(shared(song_of({note(0, 30, 69)}, held_tone, controls))));
  game.wait(11s);
  const Player& cat = game.enter();
  game.wait(3s);
  for (const Player* player : {&bob, &cat}) EXPECT_THAT(game.level(*player, 71), is_near_level());
  game.wait(4s);
  for (const Player* player : {&bob, &cat}) EXPECT_THAT(game.level(*player, 69), is_near_level());
}

TEST(PerformedControls, EveryPartOfASongHasTheLevellingOfTheWholeSong) {
  Song song = song_of({note(0, 1, 60, 20), note(9, 1, 60, 20)});
  song.tracks.push_back(song_of({note(0, 5, 48, 127)}).tracks[0]);
  const int whole = song::levelling_decibels(song);
  song.tracks[1].settings.muted = true;
  song.crop = Crop{Seconds{8}, Seconds{10}};
  EXPECT_EQ(chunks_of(song).at(0).levelling, whole);
}

}  // namespace
}  // namespace earshot::test

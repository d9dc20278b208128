// What a performed song loses to its budget.

#include <random>

#include "support/chunks.hpp"
#include "support/concert.hpp"
#include "support/disk.hpp"

namespace earshot::test {
namespace {

std::size_t lost_at(const Song& song, const PerformanceBudget& budget) {
  const PerformanceCost cost = performance_cost(song, budget).value();
  return cost.over_bytes + cost.over_voices;
}

/// Eight seconds of notes in bursts, on tracks whose controls wander.
Song dense_song(unsigned seed) {
  std::mt19937 random{seed};
  const auto upto = [&](int most) { return static_cast<int>(random() % (most + 1)); };
  Song song;
  for (int track = upto(12); track >= 0; --track) {
    Controls controls;
    for (int at = 0; at < 8000; at += 1 + upto(200))
      song::curve_to_change(controls, std::array{1, 2, 11, 127, song::bend_control}[upto(4)])
          .set(Seconds{at / 1e3}, static_cast<float>(upto(100)) / 100);
    std::vector<Note> notes;
    const int burst = upto(7000);
    for (int count = upto(250); count > 0; --count) {
      const int at = count % 2 == 0 ? burst + upto(200) : upto(7999);
      notes.push_back(note(at / 1e3, upto(600) / 1e3, upto(127), 1 + upto(126)));
    }
    std::ranges::sort(notes, {}, &Note::start);
    song.tracks.push_back(song_of(notes, upto(255), controls).tracks[0]);
  }
  return song;
}

void expect_fewer_losses_for_more_bytes(const Song& song, int voices, double growth) {
  std::size_t before = SIZE_MAX;
  for (double bytes = 32; bytes <= 4096; bytes *= growth) {
    const std::size_t lost = lost_at(song, {static_cast<int>(bytes), voices});
    EXPECT_LE(lost, std::exchange(before, lost)) << "at " << bytes << " bytes a second";
  }
}

TEST(Budget, MoreBytesNeverLoseMoreNotes) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    const Song song = dense_song(seed);
    expect_fewer_losses_for_more_bytes(song, seed % 2 == 0 ? 256 : 40, 1.19);
    // The chunks begin to be halved here.
    for (int bytes = 255; bytes < 260; ++bytes)
      EXPECT_LE(lost_at(song, {bytes + 1, 64}), lost_at(song, {bytes, 64}));
  }
}

TEST(Budget, MoreVoicesNeverLoseMoreNotesIfTheBytesAreEnough) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    const Song song = dense_song(seed);
    std::size_t before = SIZE_MAX;
    for (int voices = 1; voices <= 256; voices += 1 + voices / 2) {
      const PerformanceCost cost = performance_cost(song, {4096, voices}).value();
      ASSERT_EQ(cost.over_bytes, 0);
      EXPECT_LE(cost.over_voices, std::exchange(before, cost.over_voices));
    }
  }
}

TEST(Budget, TheConcertoLosesNoMoreForMoreBytesAndOnlyToItsVoicesAtTheMost) {
  const auto vectors = vectors_folder();
  if (!vectors) GTEST_SKIP() << "EARSHOT_VECTORS is not set";
  const Song song = song_in(read_blob(*vectors / "midi/tonejs-concerto_for_orchestra_1.mid"));
  expect_fewer_losses_for_more_bytes(song, 64, 1.5);
  EXPECT_EQ(performance_cost(song, {4096, 64}).value().over_bytes, 0);
}

TEST(Budget, ANoteIsDroppedForBytesOnlyIfThePeakIsOverTheBudget) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    const Song song = dense_song(seed);
    for (const int bytes : {32, 256, 300, 1000, 4096}) {
      const PerformanceCost cost = performance_cost(song, {bytes, 256}).value();
      EXPECT_TRUE(cost.over_bytes == 0 || cost.peak_bytes_per_second > bytes);
      if (cost.over_voices > 0) continue;
      std::size_t sent = 0;
      for (const song::Chunk& chunk : chunks_of(song, {bytes, 256}))
        sent += chunk.as_song().note_count();
      EXPECT_EQ(sent + cost.over_bytes, cost.notes);
    }
  }
}

TEST(Budget, DetailAndRareControllersGoBeforeNotesDo) {
  std::mt19937 random{1};
  Controls controls;
  std::vector<Note> notes;
  for (int step = 0; step < 390; ++step) {
    const Seconds at{step * 0.01};
    controls.bend.set(at, step < 200 ? static_cast<float>(random() % 100) / 50 : 0.2F);
    for (const int key : {60, 62, 64})
      controls.set_position(key_pressure(key), at, static_cast<float>(random() % 100) / 100);
    if (step % 20 == 0) notes.push_back(note(at.count(), 0.1, 60 + step % 7));
  }
  const Song song = song_of(notes, 0, controls);
  const Song heard = chunks_of(song, {32, 64}).at(0).as_song();
  EXPECT_EQ(heard.note_count(), notes.size());
  EXPECT_TRUE(heard.tracks.at(0).controls->others.empty());
  EXPECT_NEAR(heard.tracks[0].controls->bend.at(Seconds{2.5}), 0.2, 0.05);
  EXPECT_TRUE(performance_cost(song, {32, 64}).value().coarse_curves);
  EXPECT_FALSE(performance_cost(song, {4096, 64}).value().coarse_curves);
}

TEST(Budget, ASongThatNeedsSeveralPacketsASecondIsHeardWhole) {
  std::mt19937 random{1};
  std::vector<Note> notes;
  for (int count = 0; count < 2400; ++count)
    notes.push_back(note(count / 400.0, 0.004 * static_cast<double>(1 + random() % 12),
                         static_cast<int>(60 + random() % 25),
                         static_cast<int>(1 + random() % 60)));
  const Song song = song_of(notes, held_tone);
  ASSERT_GT(chunks_of(song, {1500, 64}).size(), 4);
  Concert game{{.performances = {.allowed = true, .budget = {1500, 64}}}};
  Player& ann = game.enter();
  const Player& bob = game.enter({}, {.latency = 30ms, .jitter = 30ms});
  game.wait(1s);
  ASSERT_TRUE(ann.client->performer().play(shared(song)));
  game.wait(8s);
  EXPECT_EQ(game.notes_begun(bob), 2400);
}

}  // namespace
}  // namespace earshot::test

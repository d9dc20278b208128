#include <gmock/gmock.h>

#include <future>

#include "support/recital.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;

class Notes : public RecitalTest {
 protected:
  Notes() { options.bank = tone_bank(files); }

  /// From now on the worker waits at this file, until the promise is kept.
  std::promise<void> stall_at(std::string name) {
    std::promise<void> go;
    files->before_open = [name = std::move(name),
                          gate = go.get_future().share()](const std::string& key) {
      if (key == name) gate.wait();
    };
    return go;
  }
};

const double usual = usual_tone_level;

TEST_F(Notes, ANoteIsItsRecordingFromItsVerySampleWhateverTheGamesFrameRate) {
  frames_per_update = 9001;
  play(song_of({note(0, 0.2), note(48'137 / 48'000.0, 0.5, 69)}, plucked_tone));
  EXPECT_LT(largest_difference(heard(0, 0.2), sine(hertz_of(60), 0.2, 48'000, usual)), 3e-6);
  EXPECT_EQ(peak(heard(0.31, 48'137 / 48'000.0)), 0);
  EXPECT_LT(largest_difference(heard(48'137 / 48'000.0, 72'137 / 48'000.0),
                               sine(440, 0.5, 48'000, usual)),
            3e-6);
}

TEST_F(Notes, ANoteFadesOverItsReleaseAndThenTheSongIsOver) {
  const SongId song = play(song_of({note(0, 0.5, 81)}, held_tone));
  EXPECT_NEAR(level_of(81, 0.54, 0.56) / usual, 0.5, 0.02);
  EXPECT_TRUE(songs().position(song));
  EXPECT_EQ(peak(heard(0.602, 0.7)), 0);
  EXPECT_LT(sharpest_bend(heard(0.1, 0.7)), 1.02 * sharpest_bend(heard(0.1, 0.2)));
  EXPECT_FALSE(songs().position(song));
}

TEST_F(Notes, VelocityVolumeExpressionPanAndAccentAreHeard) {
  Controls controls;
  controls.volume.set(Seconds{0}, 1);
  controls.expression.set(Seconds{1.5}, 0.5F);
  controls.pan.set(Seconds{2}, 1);
  Song song = song_of({note(0, 0.5, 69, 127), note(1, 2, 69, 64)}, held_tone, controls);
  song.tracks[0].settings.accent = true;
  play(song);
  const double soft = 2 * tone_level * std::pow(64 / 127.0, 2);
  EXPECT_NEAR(level_of(69, 0, 0.5), 2 * tone_level, 1e-4);
  EXPECT_NEAR(level_of(69, 1, 1.45), soft, 1e-4);
  EXPECT_NEAR(level_of(69, 1.6, 1.95), soft / 4, 1e-4);
  EXPECT_NEAR(level_of(69, 2.2, 2.4, 1), soft / 4 * std::sqrt(2), 1e-4);
  EXPECT_LT(peak(heard(2.2, 2.4)), 1e-6);
}

TEST_F(Notes, BendsAreHeardAtTheirExactPitchWithoutAClick) {
  Controls controls;
  const std::array bends{0.37F, -12.0F, 36.0F};
  for (std::size_t step = 0; step < bends.size(); ++step)
    controls.bend.set(Seconds{step}, bends[step]);
  play(song_of({note(0, 3)}, held_tone, controls));
  for (std::size_t step = 0; step < bends.size(); ++step) {
    const double from = static_cast<double>(step) + 0.3;
    const Tone tone =
        fit_tone(heard(from, from + 0.5), hertz_of(60 + static_cast<double>(bends[step])));
    EXPECT_NEAR(tone.level, usual, 1e-4);
    EXPECT_GT(tone.sinad_db, 30) << "a tenth of a cent would do worse";
  }
  EXPECT_LT(sharpest_bend(heard(0.5, 1.5)), 1.1 * sharpest_bend(heard(0.3, 0.8)));
}

TEST_F(Notes, ATwentySecondDroneHasNoSeam) {
  play(song_of({note(0, 20, 62)}, held_tone));
  for (int window = 0; window < 400; ++window)
    ASSERT_NEAR(level_of(62, window * 0.05, (window + 1) * 0.05) / usual, 1, 0.005) << window;
  EXPECT_LT(sharpest_bend(heard(0.1, 20)), 1.02 * sharpest_bend(heard(0.1, 0.2)));
}

TEST_F(Notes, FromTheMiddleAHeldNoteIsJoinedAndAPluckedOneIsNot) {
  Song song = song_of({note(0, 10, 69)}, held_tone);
  song.tracks.push_back(song_of({note(4.99, 1, 76), note(5.5, 1, 81)}, plucked_tone).tracks[0]);
  play(song, {.from = Seconds{5}});
  EXPECT_LT(peak(heard(0, 0.0002)), usual / 20) << "it is eased in";
  const Tone tone = fit_tone(heard(0.01, 0.2), 440);
  EXPECT_NEAR(tone.level, usual, 1e-4);
  EXPECT_GT(tone.sinad_db, 40);
  EXPECT_NEAR(level_of(81, 0.5, 1), usual, 1e-3);
}

TEST_F(Notes, TheCropMuteSoloInstrumentAndTransposeDecideWhatIsHeard) {
  Song song = song_of({note(1, 5), note(2, 1, 84)}, 0);
  song.tracks.push_back(song_of({note(1, 5, 76)}, held_tone).tracks[0]);
  song.tracks[0].settings = {.solo = true, .instrument = held_tone, .transpose = 9};
  song.crop = {Seconds{1}, Seconds{2}};
  play(song);
  EXPECT_GT(fit_tone(heard(0, 1), 440).sinad_db, 70);
  EXPECT_EQ(peak(heard(1.11, 2)), 0);
}

TEST_F(Notes, SettingsChangeWhileItPlays) {
  Song song = song_of({note(0, 10, 69)}, held_tone);
  song.tracks.push_back(song_of({note(0, 10, 81)}, held_tone).tracks[0]);
  const SongId id = play(song);
  run_to(1);
  songs().set_track(id, 1, {.solo = true});
  EXPECT_LT(level_of(69, 1.1, 2), 1e-4);
  EXPECT_NEAR(level_of(81, 0.9, 1.2), usual, 1e-3) << "the solo track is not disturbed";
  songs().set_track(id, 1, {.transpose = -5});
  EXPECT_NEAR(level_of(69, 2.1, 3), usual, 1e-3);
  EXPECT_NEAR(level_of(76, 2.1, 3), usual, 1e-3);
  EXPECT_LT(level_of(81, 2.1, 3), 1e-3);
  songs().stop(id);
  EXPECT_EQ(peak(heard(3.05, 4)), 0);
  EXPECT_EQ(std::ranges::count_if(events, [](auto& each) { return each.first.on; }) * 2,
            std::ssize(events));
}

TEST_F(Notes, StoppingDropsTheNotesThatWereAboutToStart) {
  const SongId id = play(song_of({note(0.2, 1)}, plucked_tone));
  run_to(0.1);
  songs().stop(id);
  EXPECT_EQ(peak(heard(0, 1)), 0);
  EXPECT_THAT(events, testing::IsEmpty());
}

TEST_F(Notes, EventsAndLevelsComeInTimeWithWhatIsHeard) {
  const SongId id = play(song_of({note(0.5, 0.25, 64, 90), note(1, 1, 69)}, held_tone));
  run_to(0.45);
  EXPECT_EQ(songs().level(id, 0), 0);
  run_to(1.5);
  EXPECT_NEAR(songs().level(id, 0), rms(heard(1.4, 1.5)), 0.02 * usual);
  EXPECT_NEAR(songs().position(id).value_or(Seconds{0}).count(), elapsed(), 1e-9);
  run_to(3);
  std::vector<std::tuple<bool, int, int, double>> told;
  for (const auto& [event, played] : events) {
    told.emplace_back(event.on, event.key, event.velocity, event.time.count());
    EXPECT_NEAR(played - event.time.count(), 0.003, 0.003);
  }
  EXPECT_THAT(told, ElementsAre(std::tuple{true, 64, 90, 0.5}, std::tuple{false, 64, 90, 0.75},
                                std::tuple{true, 69, 100, 1.0}, std::tuple{false, 69, 100, 2.0}));
}

TEST_F(Notes, OverItsOwnVoicesTheLeastAudibleNotesGo) {
  options.rules.voices = 1;
  play(song_of(
           {note(0, 2, 60, 100), note(0, 2, 64, 30), note(0.5, 1, 67, 100), note(0.6, 1, 72, 20)},
           held_tone),
       {.voices = 2});
  EXPECT_GT(level_of(64, 0, 0.5), 0.05 * usual);
  EXPECT_NEAR(level_of(60, 0.6, 1.5), usual, 1e-3);
  EXPECT_NEAR(level_of(67, 0.6, 1.5), usual, 1e-3);
  EXPECT_LT(level_of(64, 0.6, 1.5) + level_of(72, 0.6, 1.5), 0.025 * usual);
  EXPECT_EQ(stats().over_cap, 2);
}

TEST_F(Notes, WithASlowDiskPluckedNotesAreDroppedAndHeldOnesJoined) {
  options.loading = Loading::threads;
  std::promise<void> go = stall_at("bank/plucked/76.wav");
  Song song = song_of({note(0, 0.1), note(1, 2, 76)}, plucked_tone);
  song.tracks.push_back(song_of({note(1.1, 5, 69)}, held_tone).tracks[0]);
  play(song);
  for (client->update(); stats().played == 0; client->update()) std::this_thread::yield();
  EXPECT_GT(peak(heard(0, 0.1)), usual / 2) << "the game thread does not wait for the disk";
  EXPECT_EQ(peak(heard(0.5, 1.5)), 0);
  go.set_value();
  await_loads();
  EXPECT_GT(fit_tone(heard(1.6, 1.9), 440).sinad_db, 40);
  EXPECT_EQ(stats().too_late, 1);
}

TEST_F(Notes, ASongWaitsForItsOpeningNotes) {
  options.loading = Loading::threads;
  std::promise<void> go = stall_at("bank/plucked/69.wav");
  play(song_of({note(0, 0.5, 69)}, plucked_tone));
  EXPECT_EQ(peak(heard(0, 1)), 0);
  go.set_value();
  await_loads();
  EXPECT_NEAR(level_of(69, 1.05, 1.45), usual, 1e-4);
}

TEST_F(Notes, SongsShareSoundsAndEachIsReadOnceAtItsLongestUse) {
  const Song song = song_of({note(0, 0.1), note(8, 0.8)}, plucked_tone);
  play(song);
  play(song);
  EXPECT_NEAR(level_of(60, 8, 8.8), 2 * usual, 1e-4);
  EXPECT_EQ(files->opens("bank/plucked/60.wav"), 1);
}

TEST_F(Notes, ASoundIsOnlyAsLongAsNeededAndIsExtendedOnDemand) {
  play(song_of({note(0, 0.1)}, held_tone));
  run_to(1);
  EXPECT_LT(stats().cache_bytes, 25'000);
  play(song_of({note(0, 1.5)}, held_tone));
  EXPECT_NEAR(level_of(60, 2.2, 2.4), usual, 1e-4);
}

TEST_F(Notes, ALongSongPlaysWholeWithinASmallCache) {
  options.note_cache_bytes = 400'000;
  std::vector<Note> notes;
  for (int step = 0; step < 50; ++step) notes.push_back(note(step * 0.7, 0.5, 60 + step % 25));
  play(song_of(notes, held_tone));
  for (const Note& each : notes) {
    ASSERT_NEAR(level_of(each.key, each.start.count(), each.end().count()), usual, 1e-4);
    ASSERT_LT(stats().cache_bytes, 1.2 * 400'000);
  }
}

TEST_F(Notes, ALiveInstrumentLoadsFromMiddleCOutwardOffTheGameThreadWhileItFits) {
  options.loading = Loading::threads;
  options.note_cache_bytes = 700'000;
  std::vector<std::string> opened;
  files->before_open = [&opened, game = std::this_thread::get_id()](const std::string& name) {
    EXPECT_NE(std::this_thread::get_id(), game);
    opened.push_back(name.substr(13, 2));
  };
  songs().preload(plucked_tone);
  await_loads();
  EXPECT_THAT(opened, ElementsAre("60", "61", "62", "63"));
  EXPECT_NEAR(static_cast<double>(stats().cache_bytes), 590'000, 20'000);
  client->live().set_instrument(0, plucked_tone);
  client->live().note_on(0, 60);
  EXPECT_NEAR(level_of(60, 0.05, 0.45), usual, 1e-4);
  await_loads();
  EXPECT_EQ(std::ranges::count(opened, "60"), 1);
}

TEST_F(Notes, BadSongsAndOptionsAreRefused) {
  EXPECT_FALSE(songs().play(nullptr));
  EXPECT_FALSE(songs().play(std::make_shared<Song>(song_of({note(2, 1), note(1, 1)}))));
  EXPECT_FALSE(songs().play(std::make_shared<Song>(song_of({note(0, 1)}, 300))));
  EXPECT_FALSE(songs().play(std::make_shared<Song>(), {.from = Seconds{NAN}}));
}

}  // namespace
}  // namespace earshot::test

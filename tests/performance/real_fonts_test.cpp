// Songs on FluidR3 and MuseScore General.

#include <gmock/gmock.h>

#include "support/concert.hpp"
#include "support/disk.hpp"
#include "support/paths.hpp"
#include "support/real_fonts.hpp"
#include "support/recital.hpp"

namespace earshot::test {
namespace {

Song song_at(const std::filesystem::path& path) {
  return read_song(read_whole(*open_disk_file(path).value(), max_song_bytes).value(),
                   {.on_problem = nullptr})
      .value();
}

/// The second difference, which is mostly treble, against the whole signal.
double treble_of(View signal) {
  Signal bends;
  for (std::size_t i = 2; i < signal.size(); ++i)
    bends.push_back(signal[i] - 2 * signal[i - 1] + signal[i - 2]);
  return decibels(rms(bends) / rms(signal));
}

double correlation(View left, View right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0) /
         (rms(left) * rms(right) * static_cast<double>(left.size()));
}

class RealFonts : public RecitalTest {
 protected:
  RealFonts() {
    options.rules.song_effects = false;
    options.bank = Bank::open(fluid_r3).value();
  }
  void play_case(const std::string& name) {
    play(song_at(source_path("tests/fixtures/midi/" + name)));
  }
};

TEST_F(RealFonts, TheModulationWheelGivesVibrato) {
  play_case("mod-wheel.mid");
  std::vector<double> cents;
  for (int step = 40; step < 190; ++step)
    cents.push_back(1200 * std::log2(hertz_in(heard(step * 0.01, step * 0.01 + 0.015)) / 440));
  EXPECT_NEAR(std::ranges::min(cents), -45, 15);
  EXPECT_NEAR(std::ranges::max(cents), 50, 15);
}

TEST_F(RealFonts, PortamentoSlidesToTheNextNote) {
  play_case("portamento.mid");
  for (const auto& [time, hertz] : {std::pair{0.7, 306}, {1.0, 375}, {1.3, 457}, {1.8, 523}})
    EXPECT_NEAR(hertz_in(heard(time, time + 0.05)), hertz, 0.025 * hertz) << time;
}

TEST_F(RealFonts, LongPadsKeepASteadyTone) {
  play_case("long-pads.mid");
  for (const double start : {0, 23, 46}) {
    for (int step = 10; step < 39; ++step) {
      const double time = start + step * 0.5;
      ASSERT_NEAR(treble_of(heard(time, time + 0.5)), treble_of(heard(time - 0.5, time)), 4.5)
          << time;
    }
  }
}

TEST_F(RealFonts, ThePianosToneChangesSmoothlyWithVelocity) {
  options.bank = Bank::open(musescore_general).value();
  play_case("velocity-steps.mid");
  // These notes have velocities of 55 and 56, and of 92 and 93.
  for (const double time : {4, 7})
    EXPECT_NEAR(treble_of(heard(time, time + 0.4)), treble_of(heard(time + 1, time + 1.4)), 1);
  EXPECT_GT(treble_of(heard(10, 10.4)), treble_of(heard(2, 2.4)) + 5);
}

TEST_F(RealFonts, SoftAndLoudSongsComeOutAlikeOnEitherFontAndKeepTheirDynamics) {
  const auto song_with = [](int velocity) {
    std::vector<Note> notes;
    for (int step = 0; step < 64; ++step)
      notes.push_back(note((step - step % 4) / 8.0, 0.45, 48 + step * 7 % 24,
                           step < 32 ? velocity : velocity / 2));
    return song_of(notes, 48);
  };
  for (const auto& font : {fluid_r3, musescore_general}) {
    client.reset();
    options.bank = Bank::open(font).value();
    for (const int velocity : {50, 120}) {
      const double start = elapsed();
      play(song_with(velocity));
      const double loud = decibels(rms(heard(start, start + 4)));
      EXPECT_NEAR(loud, -21, 5) << font << velocity;
      EXPECT_NEAR(loud - decibels(rms(heard(start + 5, start + 8))), 12, 4) << font << velocity;
      run_to(start + 12);
    }
  }
}

TEST_F(RealFonts, ALateSwellAndAReplacedInstrumentAreLevelledToo) {
  options.limiter = false;
  Controls swell;
  swell.expression.set(Seconds{0}, 0.2F);
  swell.expression.set(Seconds{12}, 1);
  play(song_of({note(0, 16, 48), note(0, 16, 55), note(0, 16, 64)}, 48, swell));
  EXPECT_NEAR(decibels(rms(heard(13, 16))), -21, 5);

  run_to(20);
  Song song = song_of({note(0, 4, 48), note(0, 4, 55), note(0, 4, 64)});
  song.tracks[0].settings.instrument = 19;
  play(song);
  EXPECT_NEAR(decibels(rms(heard(21, 24))), -21, 5);
}

TEST_F(RealFonts, LiveChordsAreAsLoudAsSongsOnAPianoAndOnBrass) {
  options.limiter = false;
  (void)songs();
  for (const Instrument instrument : {0, 61}) {
    const double start = elapsed();
    client->live().set_instrument(0, instrument);
    for (const int key : {48, 60, 64, 67}) client->live().note_on(0, key);
    EXPECT_NEAR(decibels(rms(heard(start, start + 0.5))), -20, 4) << instrument;
    client->live().release_all();
    run_to(start + 3);
  }
}

TEST(RealFontPerformance, APianoNarrowsWithDistanceAndNoKeyCombFilters) {
  std::vector<Note> notes;
  for (int key = 48; key < 70; ++key) notes.push_back(note(1 + 0.5 * (key - 48), 0.3, key));
  const auto song = shared(song_of(notes));
  const ClientOptions options{.rules = {.song_effects = false},
                              .loading = Loading::in_step,
                              .bank = Bank::open(fluid_r3).value()};
  Concert concert;
  const Player& pianist = concert.join({.client = options});
  const Player& near = concert.join({.at = {0, -3, 0}, .client = options});
  const Player& middle = concert.join({.at = {0, -11, 0}, .client = options});
  const Player& far = concert.join({.at = {20, -20, 0}, .client = options});
  ASSERT_TRUE(pianist.client->performer().play(song));
  concert.wait(1s);
  const Time began = concert.start_of(pianist);
  concert.wait(14s);

  const auto width = [&](const Player& player) {
    return 1 - correlation(player.left(began, began + 12s), player.right(began, began + 12s));
  };
  EXPECT_GT(width(near), 0.6);
  EXPECT_THAT(width(middle), testing::AllOf(testing::Gt(0.1), testing::Lt(width(near) - 0.1)));
  EXPECT_LT(width(far), 0.05);
  EXPECT_NEAR(decibels(rms(near.left(began, began + 12s)) / rms(pianist.left(began, began + 12s))),
              0, 1);

  // Each ear hears one side of the recording as it is, and never a sum of the two.
  for (const Note& each : notes) {
    const Time from = began + std::chrono::round<Time>(each.start) + 150ms;
    const auto likeness = [&](View heard, View side) {
      const std::ptrdiff_t at = locate(heard, side, 0, std::ssize(side) - std::ssize(heard));
      return correlation(heard, side.subspan(at, heard.size()));
    };
    for (const Player* player : {&middle, &far}) {
      const View heard = player->left(from, from + 40ms);
      EXPECT_GT(std::max(likeness(heard, pianist.left(from - 10ms, from + 50ms)),
                         likeness(heard, pianist.right(from - 10ms, from + 50ms))),
                0.995)
          << int{each.key};
    }
  }
}

}  // namespace
}  // namespace earshot::test

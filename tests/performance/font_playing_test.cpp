// Small made-up fonts, heard against the SoundFont 2.04 specification.

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "support/font_files.hpp"
#include "support/recital.hpp"

namespace earshot::test {
namespace {

using enum font::Generator;

constexpr int half_second = -1200, one_second = 0;  // In timecents.
/// In each ear, of a sample at half of full scale, struck and played at full strength.
const double full = 0.5 * 0.2 * std::pow(2, 0.25) * std::sqrt(0.5);

/// A whole number of cycles, which loops cleanly and sounds at `hertz` on key 69.
Sf2Sample looped_tone(double hertz = 440) {
  return {.frames = sine(hertz, 0.3), .root_key = 69, .loop_start = 2400, .loop_end = 12'000};
}

Controls at_full_volume() {
  Controls controls;
  controls.volume.set(Seconds{0}, 1);
  return controls;
}

class FontPlaying : public RecitalTest {
 protected:
  FontPlaying() { options.rules = {.song_effects = false, .level_songs = false}; }

  void use(const Sf2Font& font) {
    files->add("fonts/own.sf2", sf2(font));
    options.bank = Bank::open(mounts_of(files), "fonts/own.sf2").value();
  }
  void use_tone(std::vector<RawGenerator> generators, std::vector<RawModulator> modulators = {},
                double hertz = 440) {
    generators.push_back(loops_always);
    use({.samples = {looped_tone(hertz)}, .instruments = {{{generators, modulators}}}});
  }
  void strike(double length, int key = 69, int velocity = 127) {
    play(song_of({note(0, length, key, velocity)}, 0, controls));
  }
  /// Of the A above middle C around a moment, against `full`.
  double decibels_at(double time, double key = 69, int ear = 0) {
    return decibels(level_of(key, time - 0.0125, time + 0.0125, ear) / full);
  }
  double cents_at(double time) {
    return 1200 * std::log2(hertz_in(heard(time - 0.01, time + 0.01)) / 440);
  }

  Controls controls = at_full_volume();
};

TEST_F(FontPlaying, ALoopIsCleanForEverOnEveryKeyAtAnyRate) {
  options.rate = 44'100;
  use_tone({});
  const std::array keys{33, 60, 69, 72, 83, 100};
  std::vector<Note> notes;
  for (int index = 0; const int key : keys) notes.push_back(note(3 * index++, 2.5, key, 127));
  play(song_of(notes, 0, controls));
  for (const Note& each : notes) {
    const double start = each.start.count();
    const Tone tone = fit_tone(heard(start + 0.1, start + 2.4), hertz_of(each.key), options.rate);
    EXPECT_NEAR(tone.level, full, 1e-4) << int{each.key};
    EXPECT_GT(tone.sinad_db, 60) << int{each.key};
  }
}

TEST_F(FontPlaying, ANotePitchedPastTheBandLeavesNoAlias) {
  use_tone({}, {}, 15'000);
  controls.bend.set(Seconds{1}, 12);
  strike(2);
  EXPECT_NEAR(fit_tone(heard(0.1, 0.9), 15'000).level, full, 1e-3);
  EXPECT_LT(decibels(rms(heard(1.2, 1.9)) / full), -70);
}

TEST_F(FontPlaying, TheVolumeEnvelopeHasAllSixStages) {
  use_tone({{volume_delay, half_second},
            {volume_attack, one_second},
            {volume_hold, half_second},
            {volume_decay, 2400},
            {volume_sustain, 250},
            {volume_release, 1200}});
  strike(4);
  EXPECT_EQ(peak(heard(0, 0.499)), 0);
  EXPECT_NEAR(decibels_at(0.75), decibels(0.25), 0.1) << "the attack is linear in amplitude";
  EXPECT_NEAR(decibels_at(1.75), 0, 0.01);
  EXPECT_NEAR(decibels_at(2.5), -12, 0.1);
  EXPECT_NEAR(decibels_at(3.5), -24, 0.1);
  EXPECT_NEAR(decibels_at(4.5), -48, 0.1);
  EXPECT_EQ(peak(heard(4.77, 5.5)), 0);
}

TEST_F(FontPlaying, AShortNoteIsReleasedFromWhereItsAttackHadGot) {
  use_tone({{volume_attack, one_second}, {volume_release, 1200}});
  strike(0.1);
  EXPECT_NEAR(decibels_at(0.35), -20 - 12, 0.1);
}

TEST_F(FontPlaying, HigherKeysDecaySoonerWhereTheFontSaysSo) {
  use_tone({{volume_decay, 2400}, {volume_sustain, 1000}, {key_to_volume_decay, 100}});
  strike(2, 72);
  EXPECT_NEAR(decibels_at(0.5, 72), -24, 0.1);
}

TEST_F(FontPlaying, EveryVelocityHasItsOwnLevel) {
  use_tone({});
  std::vector<Note> notes;
  for (int velocity = 8; velocity <= 127; ++velocity)
    notes.push_back(note(0.1 * velocity, 0.07, 69, velocity));
  play(song_of(notes, 0, controls));
  for (const Note& each : notes)
    ASSERT_NEAR(decibels_at(each.start.count() + 0.04), 2 * decibels(each.velocity / 127.0), 0.02);
}

TEST_F(FontPlaying, TheFilterFallsByTwelveDecibelsAnOctaveFromItsResonantPeak) {
  use_tone({{cutoff, 6900}, {resonance, 120}});
  play(song_of({note(0, 1, 33, 127), note(2, 1, 69, 127), note(4, 1, 105, 127)}, 0, controls));
  const double bass = decibels(level_of(33, 0.5, 0.9) / full);
  EXPECT_NEAR(bass, -6, 0.2) << "the pass band falls by half of the resonance";
  EXPECT_NEAR(decibels_at(2.5) - bass, 12 - 3, 0.2);
  EXPECT_NEAR(decibels_at(4.5, 105) - bass, -36, 0.5);
}

TEST_F(FontPlaying, TheModulationEnvelopeMovesThePitch) {
  use_tone({{envelope_to_pitch, 1200},
            {envelope_decay, one_second},
            {envelope_sustain, 500},
            {envelope_release, one_second},
            {volume_release, 3600}});
  strike(1);
  EXPECT_NEAR(cents_at(0.25), 900, 5);
  EXPECT_NEAR(cents_at(0.75), 600, 2);
  EXPECT_NEAR(cents_at(1.25), 300, 5);
  EXPECT_NEAR(cents_at(1.75), 0, 2);
}

TEST_F(FontPlaying, TheModulationEnvelopeOpensTheFilter) {
  use_tone({{cutoff, 4500},
            {envelope_to_cutoff, 6000},
            {envelope_hold, half_second},
            {envelope_decay, half_second},
            {envelope_sustain, 1000}});
  strike(2);
  EXPECT_NEAR(decibels_at(0.25), 0, 0.1);
  EXPECT_NEAR(decibels_at(1.5), -24, 0.2);
}

TEST_F(FontPlaying, EachLfoWaitsAndThenRisesAsATriangle) {
  constexpr int one_hertz = -3638;
  use_tone({{vibrato_to_pitch, 100},
            {vibrato_frequency, one_hertz},
            {vibrato_delay, half_second},
            {lfo_to_volume, 60},
            {lfo_frequency, one_hertz},
            {lfo_delay, 1200},
            {attenuation, 250}});
  strike(3);
  EXPECT_NEAR(cents_at(0.4), 0, 1);
  EXPECT_NEAR(cents_at(0.625), 50, 2);
  EXPECT_NEAR(cents_at(1.125), -50, 2);
  const double steady = rms(heard(1.7, 1.8));
  EXPECT_NEAR(decibels(rms(heard(2.1, 2.15)) / steady), 3, 0.2);
  EXPECT_NEAR(decibels(rms(heard(2.6, 2.65)) / steady), -3, 0.2);
}

TEST_F(FontPlaying, TheWheelAndAftertouchEachAddFiftyCentsOfVibrato) {
  use_tone({{vibrato_frequency, -3638}});
  controls.set_position(Controller::modulation, Seconds{1}, 1);
  controls.set_position(Controller::pressure, Seconds{2}, 1);
  strike(3);
  EXPECT_NEAR(cents_at(0.125), 0, 1);
  EXPECT_NEAR(cents_at(1.125), 25, 2);
  EXPECT_NEAR(cents_at(2.125), 50, 2);
}

TEST_F(FontPlaying, TheFontsOwnModulatorsFollowTheirControllersWithoutAClick) {
  constexpr int breath_closes = 0x182, key_aftertouch = 10;
  use_tone({}, {{breath_closes, cutoff, -9000}, {key_aftertouch, attenuation, 200}});
  controls.set_position(Controller::breath, Seconds{0}, 1);
  controls.set_position(Controller::breath, Seconds{1}, 0);
  controls.set_position(key_pressure(70), Seconds{0}, 1);
  controls.set_position(key_pressure(69), Seconds{2}, 1);
  strike(3);
  EXPECT_NEAR(decibels_at(0.5), 0, 0.01);
  EXPECT_NEAR(decibels_at(1.5), -24, 0.2);
  EXPECT_NEAR(decibels_at(2.5), -44, 0.2);
  EXPECT_LT(sharpest_bend(heard(0.9, 2.5)), 1.5 * sharpest_bend(heard(0.5, 0.8)));
}

TEST_F(FontPlaying, ATransposedNoteKeepsItsKeysAftertouch) {
  use_tone({}, {{10, attenuation, 200}});
  controls.set_position(key_pressure(57), Seconds{0}, 1);
  Song song = song_of({note(0, 1, 57, 127)}, 0, controls);
  song.tracks[0].settings.transpose = 12;
  play(song);
  EXPECT_NEAR(decibels_at(0.5), -20, 0.01);
}

TEST_F(FontPlaying, TheSoftPedalSoftensOnlyNewNotesAndMasterVolumeAllOfThem) {
  use_tone({});
  controls.set_position(Controller::soft_pedal, Seconds{0.3}, 1);
  controls.set_position(Controller::master_volume, Seconds{1.5}, 0.5F);
  play(song_of({note(0, 0.9, 69, 127), note(1, 1, 69, 127)}, 0, controls));
  EXPECT_NEAR(decibels_at(0.7), 0, 0.01);
  EXPECT_NEAR(decibels_at(1.2), -2.8, 0.1);
  EXPECT_NEAR(decibels_at(1.8), -2.8 - 12, 0.1);
}

TEST_F(FontPlaying, ALoopThatEndsWithTheKeyGoesOnToTheRestOfItsSample) {
  Sf2Sample sample = looped_tone();
  std::ranges::copy(sine(880, 0.5), std::back_inserter(sample.frames));
  use({.samples = {sample}, .instruments = {{{{loops_until_release, {volume_release, 8000}}}}}});
  const SongId song = play(song_of({note(0, 2, 69, 127)}, 0, controls));
  EXPECT_GT(fit_tone(heard(0.1, 2), 440).sinad_db, 65);
  EXPECT_NEAR(decibels_at(2.4, 81), 0, 0.5);
  EXPECT_EQ(peak(heard(2.9, 3.5)), 0);
  EXPECT_FALSE(songs().position(song));
}

TEST_F(FontPlaying, TheStartOffsetSkipsIntoTheSample) {
  Signal frames(33'000);
  std::ranges::copy(sine(440, 0.5), std::back_inserter(frames));
  use({.samples = {{.frames = frames, .root_key = 69}},
       .instruments = {{{{{start_offset_coarse, 1}, {start_offset, 232}}}}}});
  strike(0.4);
  EXPECT_LT(largest_difference(heard(0.01, 0.3), View{sine(440, 0.3, 48'000, full)}.subspan(480)),
            1e-4);
}

TEST_F(FontPlaying, AnExclusiveClassCutsItsOwnNotesAndNoOthers) {
  const auto zone = [](int key, int group) {
    return Sf2Zone{{key_range(key, key), loops_always, {exclusive_class, group}}};
  };
  use({.samples = {looped_tone()}, .instruments = {{zone(69, 1), zone(76, 2), zone(81, 1)}}});
  play(song_of({note(0, 2, 69, 127), note(0, 2, 76, 127), note(1, 1, 81, 127)}, 0, controls));
  EXPECT_NEAR(level_of(69, 0.5, 1), full, 1e-3);
  EXPECT_LT(level_of(69, 1.1, 2), full / 200);
  for (const int key : {76, 81}) EXPECT_NEAR(level_of(key, 1.1, 2), full, 1e-3);
}

TEST_F(FontPlaying, AStereoPairStaysApart) {
  use({.samples = {looped_tone(), looped_tone(880)},
       .instruments = {{{{loops_always, {pan, -500}}}, {{loops_always, {pan, 500}}, {}, 1}}}});
  strike(1);
  for (const int ear : {0, 1}) {
    const Tone tone = fit_tone(heard(0.1, 0.9, ear), 440 << ear);
    EXPECT_NEAR(tone.level, full * std::sqrt(2), 1e-4);
    EXPECT_GT(tone.sinad_db, 65);
  }
}

TEST_F(FontPlaying, ASeekJoinsAHeldNoteWhereItsEnvelopeHasGot) {
  use({.samples = {looped_tone()},
       .instruments = {{{{loops_always, {volume_decay, 2400}, {volume_sustain, 1000}}}}},
       .presets = {{.program = 19}}});
  play(song_of({note(0, 3, 69, 127)}, 19, controls), {.from = Seconds{1}});
  EXPECT_NEAR(decibels_at(0.25), -30, 0.1);
  EXPECT_LT(sharpest_bend(heard(0, 0.02)), 2 * sharpest_bend(heard(0.02, 0.04)));
}

TEST_F(FontPlaying, TheReverbSendRingsOnInStereoUntilTheSongIsStopped) {
  options.rules.song_effects = true;
  use({.samples = {{.frames = noise(48'000)}}});
  controls.set_position(Controller::reverb, Seconds{0}, 0);
  controls.set_position(Controller::reverb, Seconds{0.9}, 1);
  const SongId song = play(song_of({note(0, 0.5), note(1, 0.5), note(9, 0.5)}, 0, controls));
  EXPECT_EQ(peak(heard(0.55, 0.99)), 0);
  EXPECT_NEAR(decibels(rms(heard(1.55, 1.65)) / rms(heard(1.1, 1.4))), -14.5, 2);
  EXPECT_GT(largest_difference(heard(1.55, 1.65, 0), heard(1.55, 1.65, 1)), rms(heard(1.55, 1.65)));
  songs().stop(song);
  EXPECT_LT(peak(heard(1.72, 3)), 1e-9);
}

TEST_F(FontPlaying, InACrowdOnlyTheEightLoudestSongsKeepTheirReverb) {
  options.rules.song_effects = true;
  use_tone({});
  controls.set_position(Controller::reverb, Seconds{0}, 1);
  play(song_of({note(0, 1, 93, 127)}, 0, controls), {.volume = 0.2F});
  play(song_of({note(0, 1, 81, 127)}, 0, controls), {.volume = 0.4F});
  for (int count = 0; count < 7; ++count)
    play(song_of({note(0, 1, 45, 127)}, 0, controls), {.volume = 0.3F});
  EXPECT_NEAR(level_of(93, 0.5, 1), 0.2 * full, 1e-4);
  EXPECT_GT(level_of(81, 1.05, 1.25), 30 * level_of(93, 1.05, 1.25));
}

TEST_F(FontPlaying, TheChorusSendMakesASteadyToneWaverWithoutNoise) {
  options.rules.song_effects = true;
  use_tone({});
  controls.set_position(Controller::reverb, Seconds{0}, 0);
  controls.set_position(Controller::chorus, Seconds{0}, 1);
  strike(4);
  std::vector<double> levels;
  for (int step = 2; step < 38; ++step) levels.push_back(decibels_at(step * 0.1));
  EXPECT_GT(std::ranges::max(levels) - std::ranges::min(levels), 5);
  EXPECT_LT(sharpest_bend(heard(0.1, 3.9)), 1.6 * sharpest_bend(sine(440, 0.1, 48'000, full)));
}

TEST_F(FontPlaying, ANoteThatOthersMaskIsNotMixedUntilTheyEnd) {
  use_tone({});
  play(song_of({note(0, 2, 81, 3), note(0, 1, 69, 127)}, 0, controls));
  run_to(0.5);
  EXPECT_EQ(client->stats().mixer.mixed_voices, 1);
  EXPECT_NEAR(decibels_at(1.5, 81), 2 * decibels(3 / 127.0), 0.1);
}

TEST_F(FontPlaying, NotesThatHaveDiedAwayUnderAPedalBlockNoNewOnes) {
  use_tone({{volume_decay, -3600}, {volume_sustain, 1000}});
  std::vector<Note> notes;
  for (int step = 0; step < 100; ++step) notes.push_back(note(0.1 * step, 20, 69, 127));
  play(song_of(notes, 0, controls), {.voices = 8});
  EXPECT_NEAR(rms(heard(9.9, 10)), rms(heard(0.9, 1)), 1e-4);
  EXPECT_EQ(stats().over_cap, 0);
  run_to(31);
  EXPECT_EQ(events.size(), 200);
}

TEST_F(FontPlaying, OnlyTheSamplesThatAreNeededAreLoaded) {
  const Sf2Sample long_one{.frames = sine(440, 10), .root_key = 69};
  use({.samples = {long_one, long_one},
       .instruments = {{{{key_range(0, 59)}}, {{key_range(60, 127)}, {}, 1}}}});
  strike(1);
  EXPECT_GT(fit_tone(heard(0.01, 0.99), 440).sinad_db, 65);
  EXPECT_LT(stats().cache_bytes, 1.2 * 4 * 48'000);
}

TEST_F(FontPlaying, AnyGeneratorsGiveFiniteSoundThatEnds) {
  EXPECT_TRUE(rc::check([this] {
    Sf2Zone zone{{{54, *rc::gen::inRange(0, 4)}}};
    const auto any = rc::gen::resize(100, rc::gen::inRange(-32'768, 32'768));
    const auto number = rc::gen::resize(100, rc::gen::inRange(0, 41));
    for (int count = 0; count < 8; ++count)
      zone.generators.emplace_back(*number, *any / (count + 1));
    zone.modulators.push_back({*any & 0xfff, static_cast<font::Generator>(*number), *any});
    client.reset();
    use({.samples = {looped_tone()}, .instruments = {{zone}}});
    const double start = elapsed();
    const SongId song = play(song_of({note(0, 0.05, *rc::gen::inRange(0, 128))}, 0, controls));
    RC_ASSERT(peak(heard(start, start + 0.1)) <= 1);
    songs().stop(song);
    run_to(start + 0.2);
    const MixerStats mixer = client->stats().mixer;
    RC_ASSERT(mixer.mixed_voices + mixer.virtual_voices == 0);
  }));
}

}  // namespace
}  // namespace earshot::test

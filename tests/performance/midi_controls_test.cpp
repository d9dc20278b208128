#include <gmock/gmock.h>

#include "support/disk.hpp"
#include "support/paths.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Pair;

const Blob a_note = hex("00903c64 14803c00");
const Blob gm_on = hex("00f0057e7f0901f7"), gm2_on = hex("00f0057e7f0903f7"),
           gs_reset = hex("00f00a4110421240007f0041f7"), xg_on = hex("00f00843104c00007e00f7");

Song fixture(const std::string& name) {
  return song_in(read_blob(source_path("tests/fixtures/midi/" + name)));
}

int value_of(const Track& track, Controller controller, double at) {
  return static_cast<int>(std::lround(track.controls->position(controller, Seconds{at}) * 127));
}

std::vector<std::pair<int, int>> sounds_of(const Song& song) {
  std::vector<std::pair<int, int>> sounds;
  for (const Track& track : song.tracks) sounds.emplace_back(track.instrument, track.variation);
  return sounds;
}

std::vector<std::pair<int, int>> slides_of(const Song& song) {
  std::vector<std::pair<int, int>> slides;
  for (const Note& each : song.tracks.at(0).notes) slides.emplace_back(each.glide, each.glide_ms);
  return slides;
}

Blob marker(const std::string& text) { return hex("00ff06") + big(text.size(), 1) + text; }

/// It has one of everything that Musician's formats lack.
Song rich_song() {
  return song_in(midi({hex("00b00110 000220 00437f 005b00 005d30 00d040 00a03c50") +
                       hex("00f0077f7f04010060f7 00b00508 005430") + a_note + marker("loopStart") +
                       hex("00b00100 00a03c00") + a_note + marker("loopEnd") + a_note}));
}

TEST(MidiControls, ResetAllControllersResetsWhatRp015Lists) {
  const Song song = song_in(midi({hex("00b00111 000212 000713 000b14 004355 004a16 005b17 005d18"
                                      "00d019 00a03c1a") +
                                  a_note + hex("00b07900")}));
  for (const auto& [controller, before, after] : {std::tuple{Controller::modulation, 0x11, 0},
                                                  {Controller::breath, 0x12, 0x12},
                                                  {Controller::volume, 0x13, 0x13},
                                                  {Controller::expression, 0x14, 127},
                                                  {Controller::soft_pedal, 0x55, 0},
                                                  {Controller{74}, 0x16, 0x16},
                                                  {Controller::reverb, 0x17, 0x17},
                                                  {Controller::chorus, 0x18, 0x18},
                                                  {Controller::pressure, 0x19, 0},
                                                  {key_pressure(60), 0x1a, 0}}) {
    EXPECT_EQ(value_of(song.tracks.at(0), controller, 0), before);
    EXPECT_EQ(value_of(song.tracks.at(0), controller, 0.2), after);
  }
}

TEST(MidiControls, CommandsAreNotKeptAsControllers) {
  Blob events;
  for (const int number :
       {0, 5, 6, 32, 37, 38, 64, 65, 66, 68, 84, 96, 97, 98, 99, 100, 101, 111, 120, 122, 126, 127})
    events += hex("00b0") + big(number, 1) + hex("45");
  EXPECT_TRUE(song_in(midi({events + a_note})).tracks.at(0).controls->others.empty());
}

TEST(MidiControls, EverySystemResetReturnsToPowerOn) {
  for (const Blob& reset : {gm_on, gm2_on, gs_reset, xg_on}) {
    const Song song = song_in(
        midi({hex("00b00008 00c013 00b00701 000a00 005b7f 006500 006400 00060c 00407f 00e00060"
                  "00f0077f7f04010000f7") +
              a_note + reset + hex("14e00060") + a_note + hex("7fff0100")}));
    ASSERT_THAT(sounds_of(song), testing::UnorderedElementsAre(Pair(0, 0), Pair(19, 8)));
    for (const Track& track : song.tracks) EXPECT_NEAR(track.notes.at(0).length.count(), 0.1, 1e-9);
    const Track& track = song.tracks[0];
    for (const Controller controller :
         {Controller::volume, Controller::pan, Controller::reverb, Controller::master_volume})
      EXPECT_EQ(track.controls->position(controller, Seconds{0.15}), resting_position(controller));
    EXPECT_EQ(track.controls->bend.at(Seconds{0.25}), 1);
  }
}

TEST(MidiControls, MasterVolumeReachesEveryChannelOfEveryPort) {
  for (const Blob& message : {hex("14f0077f7f04010020f7"), hex("14f00a41104212400004201cf7"),
                              hex("14f00843104c00000420f7")}) {
    const Song song = song_in(midi({message, a_note, hex("00ff210101 7f953c64")}));
    ASSERT_EQ(song.tracks.size(), 2);
    for (const Track& track : song.tracks) {
      EXPECT_EQ(value_of(track, Controller::master_volume, 0), 127);
      EXPECT_EQ(value_of(track, Controller::master_volume, 0.1), 0x20);
    }
  }
  EXPECT_EQ(value_of(fixture("master-volume.mid").tracks.at(0), Controller::master_volume, 1.01),
            0);
}

TEST(MidiControls, CopiesOfTheMasterVolumeCannotPassTheLimit) {
  std::vector<Blob> tracks(1);
  for (int index = 0; index < 40'000; ++index)
    tracks[0] += hex("01f0077f7f040100") + big(index % 2, 1) + hex("f7");
  for (int port = 0; port < 256; ++port) tracks.push_back(hex("00ff2101") + big(port, 1) + a_note);
  EXPECT_THAT(refusal_of(midi(tracks)), HasSubstr("8400000 changes of its controllers"));
}

TEST(MidiControls, TheLastResetSaysWhatBanksMean) {
  const auto sound = [](const Blob& reset, int channel, int bank) {
    const auto status = [=](int kind) { return big(kind | channel, 2); };
    return sounds_of(song_in(midi({reset + status(0xb0) + big(bank, 2) + hex("002003") +
                                   status(0xc0) + hex("08") + status(0x90) + hex("3c64")})))
        .at(0);
  };
  EXPECT_THAT(sound(gm_on, 0, 8), Pair(8, 0));
  EXPECT_THAT(sound(gm_on, 0, 120), Pair(8, 0));
  EXPECT_THAT(sound(gs_reset, 0, 8), Pair(8, 8));
  EXPECT_THAT(sound(gs_reset, 9, 121), Pair(136, 0));
  EXPECT_THAT(sound(gm2_on, 9, 121), Pair(8, 3));
  EXPECT_THAT(sound(gm2_on, 0, 120), Pair(136, 0));
  EXPECT_THAT(sound(xg_on, 0, 0), Pair(8, 3));
  EXPECT_THAT(sound(xg_on, 0, 127), Pair(136, 0));
  EXPECT_THAT(sounds_of(song_in(midi({xg_on + hex("00f00843104c08000702f7") + a_note}))),
              ElementsAre(Pair(128, 0)));
  EXPECT_THAT(sounds_of(fixture("gm-channel-10-bank-121.mid")), ElementsAre(Pair(128, 0)));
}

TEST(MidiControls, ATracksFirstPortHoldsFromItsStart) {
  const Song song = fixture("port-after-program.mid");
  ASSERT_THAT(sounds_of(song), ElementsAre(Pair(73, 0), Pair(68, 0)));
  EXPECT_EQ(value_of(song.tracks[0], Controller::volume, 0), 100);
  EXPECT_EQ(value_of(song.tracks[1], Controller::volume, 0), 0);
}

TEST(MidiControls, LegatoNotesSlideUnderPortamentoAndAnyNoteFromANamedKey) {
  EXPECT_THAT(slides_of(fixture("portamento.mid")), ElementsAre(Pair(0, 0), Pair(-12, 1024)));
  const Song song = song_in(midi({hex("00b0417f 000501 002502") + a_note +
                                  hex("00903e64 14904064 14b05440 00904364 14b04100 00904564")}));
  EXPECT_THAT(slides_of(song),
              ElementsAre(Pair(0, 0), Pair(0, 0), Pair(-2, 130), Pair(-3, 130), Pair(0, 0)));
  EXPECT_NEAR(song.tracks[0].notes[2].length.count(), 0.1, 1e-9) << "it became the next note";
}

TEST(MidiControls, LoopMarksGiveTheLoop) {
  const auto loop_of = [](const Blob& first, const Blob& second) {
    const auto loop = song_in(midi({a_note + first + a_note + second + a_note})).loop;
    return loop ? std::pair{std::llround(loop->from.count() * 10),
                            std::llround(loop->to.count() * 10)}
                : std::pair{-1LL, -1LL};
  };
  EXPECT_THAT(loop_of(hex("00b06f00"), ""), Pair(1, 3));
  EXPECT_THAT(loop_of(marker("loopStart"), marker("loopEnd")), Pair(1, 2));
  EXPECT_THAT(loop_of(marker("[LOOP_START]"), hex("00b06f00")), Pair(1, 3));
  EXPECT_THAT(loop_of("", marker("loopEnd")), Pair(0, 2));
  EXPECT_THAT(loop_of(marker("loopEnd"), marker("loopStart")), Pair(2, 3));
  EXPECT_THAT(loop_of(hex("00b06e00"), hex("00b06f00")), Pair(-1, -1));
  EXPECT_THAT(loop_of(marker("Verse"), ""), Pair(-1, -1));
  EXPECT_EQ(song_in(midi({a_note + hex("00b06f00")})).loop, std::nullopt);
}

TEST(SongControls, ArrangingCropsAndTransposesThem) {
  Song song = rich_song();
  song.tracks[0].instrument = 73;
  song.tracks[0].settings.transpose = 2;
  song.tracks[0].notes[0].glide_ms = 100;
  song.crop = {Seconds{0.05}, Seconds{0.15}};
  const Song plain = arranged(song);
  const Track& track = plain.tracks.at(0);
  EXPECT_EQ(value_of(track, key_pressure(62), 0), 0x50);
  EXPECT_EQ(value_of(track, key_pressure(60), 0), 0);
  EXPECT_EQ(value_of(track, Controller::modulation, 0.04), 0x10);
  EXPECT_EQ(value_of(track, Controller::modulation, 0.06), 0);
  EXPECT_THAT(slides_of(plain), ElementsAre(Pair(-6, 50), Pair(0, 0)));
  ASSERT_TRUE(plain.loop);
  EXPECT_NEAR(plain.loop->from.count(), 0.05, 1e-9);
  EXPECT_EQ(plain.loop->to, plain.length);
  song.crop = {Seconds{0.25}, Seconds{0.3}};
  EXPECT_EQ(arranged(song).loop, std::nullopt);
}

TEST(SongControls, ValuesOutOfRangeAreRefused) {
  for (const float position : {-0.1F, 1.1F, NAN}) {
    Controls controls;
    controls.set_position(Controller::reverb, Seconds{1}, position);
    EXPECT_FALSE(check_song(song_of({note(0, 1)}, 0, controls)));
  }
  for (const double to : {1.0, 0.5, 1e6, double{NAN}})
    EXPECT_FALSE(check_song({.loop = Crop{Seconds{1}, Seconds{to}}}));
}

TEST(SongControls, EsongAndMidiKeepThemAndMusicianListsThem) {
  const Song song = rich_song();
  ASSERT_EQ(song.tracks.at(0).controls->others.size(), 8);
  for (const SongFormat format : {SongFormat::esong, SongFormat::midi}) {
    const Song copy = song_in(written(song, format));
    EXPECT_EQ(copy.tracks.at(0).notes, song.tracks[0].notes);
    EXPECT_EQ(*copy.tracks[0].controls, *song.tracks[0].controls);
    EXPECT_EQ(copy.loop, song.loop);
    EXPECT_THAT(write_song(song, format)->losses, testing::IsEmpty());
  }
  EXPECT_THAT(
      write_song(song, SongFormat::mus)->losses,
      IsSupersetOf({"modulation", "aftertouch", "the soft pedal", "master volume",
                    "reverb and chorus sends", "other controllers", "portamento", "loop markers"}));
}

TEST(MidiOut, MasterVolumesThatDifferBecomeExpression) {
  Controls controls;
  controls.set_position(Controller::master_volume, Seconds{0}, 0.5F);
  controls.expression.set(Seconds{1}, 0.5F);
  Song song = song_of({note(0, 2)}, 0, controls);
  song.tracks.push_back(song_of({note(0, 2)}).tracks[0]);
  const Song copy = song_in(written(song, SongFormat::midi));
  EXPECT_EQ(value_of(copy.tracks.at(0), Controller::expression, 0), 64);
  EXPECT_EQ(value_of(copy.tracks.at(0), Controller::expression, 1.5), 32);
  EXPECT_EQ(*copy.tracks.at(1).controls, Controls{});
}

TEST(MidiOut, WhatWouldCutOrHoldANoteIsLeftOutAndListed) {
  Controls controls;
  controls.set_position(Controller{64}, Seconds{0}, 1);
  Song song = song_of({note(0, 3, 60), note(0.5, 1, 64), note(1, 1, 67)}, 0, controls);
  song.tracks[0].notes[2].glide = -7;
  song.tracks[0].notes[2].glide_ms = 100;
  EXPECT_EQ(spelt(song_in(written(song, SongFormat::midi)).tracks.at(0)), spelt(song.tracks[0]));
  EXPECT_THAT(write_song(song, SongFormat::midi)->losses,
              ElementsAre(HasSubstr("controllers"), HasSubstr("slides")));
}

TEST(MidiOut, EveryVariationComesBack) {
  for (int variation = 0; variation < 128; ++variation) {
    Song song = song_of({note(0, 1)}, 5);
    song.tracks[0].variation = variation;
    EXPECT_THAT(sounds_of(song_in(written(song, SongFormat::midi))),
                ElementsAre(Pair(5, variation)));
  }
}

}  // namespace
}  // namespace earshot::test

// When the notes of a MIDI file end, by keys, pedals and modes.

#include <gmock/gmock.h>

#include "support/disk.hpp"
#include "support/paths.hpp"
#include "support/recital.hpp"

namespace earshot::test {
namespace {

/// The file ends a second after its last event.
std::string notes_of(std::string_view events) {
  return spelt(song_in(midi({hex(events) + hex("8148ff0100")})).tracks.at(0));
}

class MidiSound : public RecitalTest {
 protected:
  /// Plays a file on a steady tone, with its first note moved to key 60.
  void play_file(const std::string& name) {
    Song song = song_in(read_blob(source_path("tests/fixtures/midi/" + name)));
    for (Track& track : song.tracks)
      track.settings = {.instrument = held_tone, .transpose = 60 - track.notes.at(0).key};
    options.bank = tone_bank(files);
    play(std::move(song));
    first_level = level_of(60, 0.1, 0.2);
    ASSERT_GT(first_level, 0.001);
  }

  /// The level of key 60 as a share of how it began.
  double share(double from, double to) { return level_of(60, from, to) / first_level; }

  double first_level = 0;
};

class MidiSoundThatEnds : public MidiSound, public testing::WithParamInterface<const char*> {};

TEST_P(MidiSoundThatEnds, IsSilentSoonAfterOneSecond) {
  play_file(GetParam());
  EXPECT_GT(share(0.8, 0.95), 0.3);
  EXPECT_LT(share(1.3, 1.9), 0.03);
}

INSTANTIATE_TEST_SUITE_P(Files, MidiSoundThatEnds,
                         testing::Values("two-on-one-off.mid", "off-in-other-track.mid",
                                         "cc121-pedal.mid", "master-volume.mid"));

TEST_F(MidiSound, SostenutoHoldsANoteUntilItLifts) {
  play_file("sostenuto.mid");
  EXPECT_GT(share(2.8, 2.95), 0.8);
  EXPECT_LT(share(3.3, 3.6), 0.03);
}

TEST_F(MidiSound, APedalThatIsNeverLiftedHoldsANoteToTheEnd) {
  play_file("pedal-never-lifted.mid");
  EXPECT_GT(share(4, 4.2), 0.8);
}

TEST_F(MidiSound, UnderThePedalALoudNoteRingsOnThroughASoftOneOfItsKey) {
  play_file("soft-after-loud.mid");
  EXPECT_GT(share(3.5, 3.8), 0.7);
}

TEST(MidiNotes, SostenutoHoldsOnlyTheKeysThatWereDownAsItWasPressed) {
  EXPECT_EQ(notes_of("00903c64 14b04250 00903e64 00b0427f 14803c00 003e00 14b04200"),
            "60@0+300 62@100+100");
}

TEST(MidiNotes, ANoteLastsWhileEitherPedalHoldsIt) {
  EXPECT_EQ(notes_of("00903c64 00b0427f 00407f 14803c00 14b04200 144000"), "60@0+300");
  EXPECT_EQ(notes_of("00903c64 00b0427f 00407f 14803c00 14b04000 144200"), "60@0+300");
}

TEST(MidiNotes, AllNotesOffAndEveryModeLiftTheKeysButNotThePedals) {
  for (const std::string number : {"7b", "7c", "7d", "7e", "7f"}) {
    const std::string message = "14b0" + number + "00";
    EXPECT_EQ(notes_of("00903c64" + message + "14803c00"), "60@0+100");
    EXPECT_EQ(notes_of("00903c64 00b0407f" + message + "144000"), "60@0+200");
    EXPECT_EQ(notes_of("00903c64 00b0427f" + message + "144200"), "60@0+200");
  }
  EXPECT_EQ(notes_of("00903c64 14b07a00 00b17b00 14803c00"), "60@0+200");
}

TEST(MidiNotes, AllSoundOffEndsHeldNotesAndLeavesThePedalDown) {
  EXPECT_EQ(notes_of("00b0407f 00903c64 003e64 143c00 14b07800 00904064 144000 14b04000"),
            "60@0+200 62@0+200 64@200+200");
}

TEST(MidiNotes, ResetAllControllersLiftsThePedalsButNotTheKeys) {
  EXPECT_EQ(notes_of("00903c64 00b0427f 00407f 00903e64 004064 143c00 003e00 14b07900 14804000"),
            "60@0+200 62@0+200 64@0+300");
}

TEST(MidiNotes, MonoModeSoundsOneKeyAndReturnsToTheOneStillDown) {
  const std::string keys = "00903c64 143e64 143e00 143c00";
  EXPECT_EQ(notes_of("00b07e01" + keys), "60@0+100 62@100+100 60@200+100");
  EXPECT_EQ(notes_of("00b0447f" + keys), "60@0+100 62@100+100 60@200+100");
  EXPECT_EQ(notes_of("00b07e01 007f00" + keys), "60@0+300 62@100+100");
  EXPECT_EQ(notes_of("00b07e01 00407f 00903c64 143c00 143e64 143e00 14b04000"),
            "60@0+200 62@200+200");
}

}  // namespace
}  // namespace earshot::test

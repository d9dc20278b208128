#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <fstream>

#include "support/disk.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string notes_of(std::string_view events) {
  return spelt(song_in(midi({hex(events)})).tracks.at(0));
}

/// As Musician's converter pairs them. A tick is 10 ms.
std::string converted(std::string_view events) {
  Song song = song_in(midi({hex(events)}, 1, 50));
  song.musician.as_converter = false;
  return spelt(song_in(written(song, SongFormat::mus)).tracks.at(0));
}

const Blob scale = hex("00903c64 643c00 003e50 643e00");

TEST(Midi, KeepsVelocityAndExactTimesUnderATempoOnAnotherTrack) {
  const Song song = song_in(midi({scale, hex("32ff51030f4240")}));
  EXPECT_EQ(spelt(song.tracks.at(0)), "60@0+750 62@750+1000");
  EXPECT_EQ(song.tracks[0].notes[1].velocity, 0x50);
  EXPECT_DOUBLE_EQ(song.length.count(), 1.75);
}

TEST(Midi, FormatTwoPlaysItsTracksOneAfterTheOtherEachAtItsOwnTempo) {
  const Song song = song_in(midi({hex("00ff51030f4240") + scale, scale}, 2));
  EXPECT_EQ(spelt(song.tracks.at(1)), "60@2000+500 62@2500+500");
}

TEST(Midi, SmpteTimeIgnoresTempo) {
  const Blob track = hex("00ff51030f4240") + scale;
  EXPECT_EQ(spelt(song_in(midi({track}, 0, 0xe728)).tracks.at(0)), "60@0+100 62@100+100");
  EXPECT_EQ(spelt(song_in(midi({track}, 0, 0xe301)).tracks.at(0)), "60@0+3337 62@3337+3337");
}

TEST(Midi, WrappersUnknownChunksAndTrailingBytesChangeNothing) {
  Blob with_chunk = midi({scale});
  with_chunk.insert(14, "XFIH" + big(3, 4) + "abc");
  for (const Blob& file :
       {chunk("RIFF", "RMID" + chunk("DISP", "odd") + chunk("data", midi({scale}))), with_chunk,
        midi({scale}) + "\x1a\x1a"})
    EXPECT_EQ(spelt(song_in(file).tracks.at(0)), "60@0+500 62@500+500");
}

TEST(Midi, RunningStatusGoesOnAcrossMetaAndSystemEvents) {
  EXPECT_EQ(notes_of("00903c64 00ff010141 643c00 00f0027ef7 003e64 643e00"), "60@0+500 62@500+500");
}

TEST(Midi, AKeyStruckAgainEndsItsEarlierNoteButNotForMusician) {
  const auto* const events = "00803c00 00903c64 283c64 283c00 283c00 283c00";
  EXPECT_EQ(notes_of(events), "60@0+200 60@200+200");
  EXPECT_EQ(converted(events), "60@0+1200 60@400+400");
}

TEST(Midi, ANoteNeverClosedLastsToTheEndOfItsOwnTrackOrUntilAllNotesAreOff) {
  const Song song = song_in(midi({hex("00903c64 64ff0100"), hex("00913e64 14b17b00 7fff0100")}));
  EXPECT_EQ(spelt(song.tracks.at(0)), "60@0+500");
  EXPECT_EQ(spelt(song.tracks.at(1)), "62@0+100");
}

TEST(Midi, ThePedalHoldsNotesUntilItLifts) {
  EXPECT_EQ(notes_of("00b0407f 00903c64 003e64 143c00 003e00 143c64 143c00 14b04000"),
            "60@0+400 62@0+400 60@200+200");
  EXPECT_EQ(notes_of("00b0407f 00903c64 003c64 143c00 003c00 14b04000 7fff0100"),
            "60@0+200 60@0+200");
  EXPECT_EQ(notes_of("00b0407f 00903c64 143c00 7fff0100"), "60@0+735") << "never lifted";
  EXPECT_EQ(converted("00b0407f 00903c64 283c00 283c64 283c00 7fff0100"), "60@0+800 60@800+400");
}

TEST(Midi, AChannelHasOneProgramButMusicianGetsEachTracksOwn) {
  Song song = song_in(midi({hex("00c02e 01903c64 283c64 283c00 283c00"), hex("00c018")}));
  song = song_in(written(song, SongFormat::esong));
  EXPECT_EQ(song.tracks.at(0).instrument, 24);
  const Track theirs = song_in(written(song, SongFormat::mus)).tracks.at(0);
  EXPECT_EQ(theirs.instrument, 46);
  EXPECT_NEAR(theirs.notes.at(0).length.count(), 0.6, 0.025);

  song.tracks[0].instrument = 73;
  song.tracks[0].notes[0].length = Seconds{0.1};
  const Track edited = song_in(written(song, SongFormat::mus)).tracks.at(0);
  EXPECT_EQ(edited.instrument, 73);
  EXPECT_NEAR(edited.notes.at(0).length.count(), 0.1, 0.025);
  song.tracks[0].converter = {.lengths = {{0, Seconds{0.1}, Seconds{-1}}}};
  EXPECT_FALSE(check_song(song));
}

TEST(Midi, KeepsVolumeExpressionPanAndBendsWithTheirRangeAndTuning) {
  const Song song =
      song_in(midi({hex("00903c64 00b0077f 000a00 140b40 00e00060"
                        "14b06500 006400 00060c 002632 146402 000641 147900")}));
  const Controls& controls = *song.tracks.at(0).controls;
  EXPECT_EQ(controls.volume.at(Seconds{0}), 1);
  EXPECT_EQ(controls.pan.at(Seconds{0}), -1);
  EXPECT_FLOAT_EQ(controls.expression.at(Seconds{0.15}), 64 / 127.0F);
  EXPECT_EQ(controls.expression.at(Seconds{0.45}), 1);
  std::vector<float> bends;
  for (const Curve::Point& point : controls.bend.points()) bends.push_back(point.value);
  EXPECT_THAT(bends, ElementsAre(1, 6.25, 7.25, 1));
}

TEST(Midi, ThereIsATrackForEachProgramAndDrumsAreWhereTheFileSays) {
  const Song song = song_in(midi({hex("00ff030141 00c02e 00903c64 00c018 00903c64 00992464"),
                                  hex("01903c64 00b10078 00c110 00912464 00b20008 00c204 00923c64"
                                      "00f00a4110421240101500 1bf7 00993c64")}));
  std::vector<std::tuple<int, int, int>> found;
  for (const Track& track : song.tracks)
    found.emplace_back(track.channel, track.instrument, track.variation);
  EXPECT_THAT(found, ElementsAre(std::tuple{1, 24, 0}, std::tuple{1, 46, 0}, std::tuple{10, 128, 0},
                                 std::tuple{1, 24, 0}, std::tuple{2, 144, 0}, std::tuple{3, 4, 8},
                                 std::tuple{10, 0, 0}));
  EXPECT_EQ(song.tracks[1].name, "A");
}

TEST(Midi, PortsHaveChannelsOfTheirOwn) {
  const Song song = song_in(midi({hex("00b00700") + scale, hex("00ff210101") + scale}));
  EXPECT_EQ(song.tracks.at(0).controls->volume.at(Seconds{0}), 0);
  EXPECT_GT(song.tracks.at(1).controls->volume.at(Seconds{0}), 0.5);
}

TEST(Midi, TheTitleComesFromKaraokeTextOrElseTheFileName) {
  EXPECT_EQ(song_in(midi({hex("00ff0103405441 00ff010440544200")})).title, "A - B");
  EXPECT_EQ(song_in(midi({scale}), {.name = "a.b/the__old été.x.mid"}).title, "The Old Été.x");
}

TEST(Midi, ANameInAnotherEncodingIsReportedOnceAndTheOptionReadsIt) {
  std::vector<Error> problems;
  const auto note_problem = [&](const Error& problem) { problems.push_back(problem); };
  const Blob file = midi({hex("00ff030483418343") + scale, hex("00ff0301e5") + scale});
  EXPECT_EQ(song_in(file, {.on_problem = note_problem}).tracks.at(0).name, hex("83418343"));
  ASSERT_EQ(problems.size(), 1);
  EXPECT_THAT(problems[0].message, HasSubstr("name its encoding"));
  EXPECT_EQ(song_in(file, {.encoding = "shift_jis", .on_problem = nullptr}).tracks[0].name, "アイ");
  EXPECT_EQ(song_in(file, {.encoding = "latin1"}).tracks[1].name, "å");
  EXPECT_FALSE(read_song(bytes_of(file), {.encoding = "klingon"}));
}

TEST(Midi, ACutFilePlaysTheNotesThatAreThereAndOneWithNoneSaysWhere) {
  const Blob whole = midi({scale});
  Blob restated = whole.substr(0, whole.size() - 4);
  restated[21] = static_cast<char>(scale.size());
  EXPECT_EQ(song_in(restated).note_count(), 2);
  for (std::size_t size = 4; size < whole.size(); ++size) {
    const Blob cut = whole.substr(0, size);
    if (size >= 26) {
      int messages = 0;
      EXPECT_EQ(song_in(cut, {.on_problem = [&](const Error&) { ++messages; }}).note_count(),
                size >= 32 ? 2 : 1);
      EXPECT_EQ(messages, size >= whole.size() - 4 ? 0 : 1);
    } else {
      EXPECT_THAT(refusal_of(cut),
                  testing::AllOf(HasSubstr("at byte " + std::to_string(size) + ":"),
                                 HasSubstr("cut short")));
    }
  }
}

TEST(Midi, ForeignAndDamagedFilesNameTheByteAndTheCause) {
  EXPECT_THAT(refusal_of(""), HasSubstr("at byte 0: the file is empty"));
  EXPECT_THAT(refusal_of("<html>"), HasSubstr("at byte 0: this is not a MIDI file"));
  EXPECT_THAT(refusal_of(midi({hex("003c64")})),
              HasSubstr("at byte 23: in MIDI track 1, a data byte"));
  EXPECT_THAT(refusal_of(midi({hex("00ff017f")})),
              HasSubstr("at byte 22: MIDI track 1 ends with an event that is not whole"));
  EXPECT_THAT(refusal_of(midi({scale}, 1, 0)), HasSubstr("at byte 12: its time division is zero"));
  EXPECT_THAT(refusal_of(midi({scale}, 3)), HasSubstr("at byte 8"));
}

TEST(Midi, SongsPastTheLimitsAreRefused) {
  EXPECT_THAT(refusal_of(midi({hex("ffffff7f903c64")})), HasSubstr("longer than 24 hours"));
  Blob notes = hex("00903c64");
  for (std::size_t count = 0; count < Song::max_notes; ++count) notes.append("\0\x3c\x64", 3);
  EXPECT_THAT(refusal_of(midi({notes})), HasSubstr("over 1000000 notes"));
  EXPECT_THAT(refusal_of(midi(std::vector(Song::max_tracks + 1, scale))),
              HasSubstr("over 4096 tracks"));
}

TEST(Midi, ASongOfTheGreatestLengthIsWrittenSoThatItCanBeRead) {
  for (const int microseconds : {500'000, 700'001, 16'000'001}) {
    Song song = song_of({note(86'399, 1)});
    song.beats = {.ticks_per_quarter = 96, .tempos = {{Seconds{0}, microseconds}}};
    EXPECT_NEAR(song_in(written(song, SongFormat::midi)).length.count(), 86'400, 0.3);
  }
}

RC_GTEST_PROP(Midi, ChangedBytesGiveAnErrorOrASongThatCanBeWritten, ()) {
  Blob file = midi({hex("00ff51030f4240 00b06500 00060c 00e00060 00b0407f") + scale, scale});
  for (int count = 0; count < 3; ++count)
    file[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(4, file.size()))] =
        *rc::gen::resize(100, rc::gen::arbitrary<char>());
  const auto song = read_song(bytes_of(file), {.on_problem = nullptr});
  if (!song) {
    RC_ASSERT(!song.error().message.empty());
    return;
  }
  RC_ASSERT(song_in(written(*song, SongFormat::midi)).note_count() == song->note_count());
  RC_ASSERT(song_in(written(*song, SongFormat::muz)).tracks.size() == song->tracks.size());
}

void expect_alike(const Song& copy, const Song& song) {
  ASSERT_EQ(copy.tracks.size(), song.tracks.size());
  EXPECT_EQ(copy.title, song.title);
  EXPECT_NEAR(copy.length.count(), song.length.count(), 1e-6);
  for (std::size_t index = 0; index < song.tracks.size(); ++index) {
    const Track& was = song.tracks[index];
    const Track& is = copy.tracks[index];
    EXPECT_EQ(std::tie(is.name, is.instrument, is.variation),
              std::tie(was.name, was.instrument, was.variation));
    const auto same = [&](const Note& a, const Note& b) {
      const Seconds time = a.start + Seconds{1e-6};
      const auto near = [&](Curve Controls::* curve) {
        return std::abs((*is.controls.*curve).at(time) - (*was.controls.*curve).at(time)) < 0.005;
      };
      return a.key == b.key && a.velocity == b.velocity &&
             std::chrono::abs(a.start - b.start).count() < 1e-6 && near(&Controls::volume) &&
             near(&Controls::expression) && near(&Controls::pan) && near(&Controls::bend) &&
             std::chrono::abs(a.length - b.length).count() < 1e-6 &&
             std::ranges::all_of(
                 was.controls->others,
                 [&](const auto& each) {
                   return is.controls->position(each.first, time) == each.second.at(time);
                 });
    };
    EXPECT_TRUE(std::ranges::equal(is.notes, was.notes, same)) << "track " << index + 1;
  }
}

TEST(MidiOut, EveryOpenMsxSongComesBackAsItWas) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator{openmsx}) {
    if (entry.path().extension() != ".mid") continue;
    SCOPED_TRACE(entry.path());
    const Song song = song_in(read_blob(entry.path()));
    expect_alike(song_in(written(song, SongFormat::midi)), song);
    ++count;
  }
  EXPECT_EQ(count, 31);
}

TEST(MidiOut, AppliesTheSettingsAndTheCrop) {
  Song song = song_of({note(0, 4), note(2.0013, 3, 64), note(6, 1)}, 40);
  song.tracks.push_back(song.tracks[0]);
  song.tracks.push_back(song.tracks[0]);
  song.tracks[0].settings = {.transpose = 2};
  song.tracks[1].settings = {.instrument = 46};
  song.tracks[2].settings = {.muted = true};
  song.crop = {Seconds{1.0003}, Seconds{4.5003}};
  const Song copy = song_in(written(song, SongFormat::midi));
  ASSERT_EQ(copy.tracks.size(), 2);
  EXPECT_EQ(spelt(copy.tracks[0]), "62@0+3000 66@1001+2499");
  EXPECT_EQ(spelt(copy.tracks[1]), "64@1001+2499") << "a harp's note is not begun late";
  EXPECT_EQ(copy.tracks[1].instrument, 46);
  EXPECT_THAT(write_song(song, SongFormat::midi)->losses, ElementsAre(HasSubstr("6 notes")));
}

TEST(MidiOut, AKeyThatOverlapsItselfUsesThePedalOrIsListedAsLost) {
  Song song = song_of({note(0, 2), note(1, 2), note(2, 0.5, 62)});
  EXPECT_EQ(spelt(song_in(written(song, SongFormat::midi)).tracks.at(0)), spelt(song.tracks[0]));
  EXPECT_THAT(write_song(song, SongFormat::midi)->losses, testing::IsEmpty());
  song = song_of({note(0, 2), note(1, 2), note(1.25, 0.5, 62)});
  EXPECT_EQ(spelt(song_in(written(song, SongFormat::midi)).tracks.at(0)),
            "60@0+1000 60@1000+2000 62@1250+500");
  EXPECT_THAT(write_song(song, SongFormat::midi)->losses, ElementsAre(HasSubstr("struck again")));
}

TEST(MidiOut, MoreTracksThanChannelsKeepTheirOwnControls) {
  Song song{.title = "Many"};
  for (int index = 0; index < 40; ++index) {
    Controls controls;
    controls.bend.set(Seconds{0}, static_cast<float>(index) / 4);
    song.tracks.push_back(song_of({note(0, 1)}, index, controls).tracks[0]);
  }
  song.length = Seconds{1};
  expect_alike(song_in(written(song, SongFormat::midi)), song);
}

TEST(MidiVectors, EveryFileHasItsExpectedNotesAndTimesAndSurvivesARoundTrip) {
  const auto folder = vectors_folder();
  if (!folder) GTEST_SKIP() << "EARSHOT_VECTORS is not set";
  std::ifstream table{*folder / "midi/expected.tsv"};
  table.ignore(1000, '\n');
  int checked = 0;
  std::size_t notes = 0;
  for (std::string name, last, length; table >> name >> notes >> last >> length; ++checked) {
    SCOPED_TRACE(name);
    const Song song = song_in(read_blob(*folder / "midi" / name));
    EXPECT_EQ(song.note_count(), notes);
    Seconds last_start{0};
    for (const Track& track : song.tracks)
      last_start = std::max(last_start, track.notes.back().start);
    EXPECT_NEAR(last_start.count(), last == "NA" ? last_start.count() : std::stod(last), 2e-5);
    EXPECT_NEAR(song.length.count(), length == "NA" ? 9 : std::stod(length), 2e-5);
    expect_alike(song_in(written(song, SongFormat::midi)), song);
  }
  EXPECT_EQ(checked, 42);
}

}  // namespace
}  // namespace earshot::test

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "support/disk.hpp"
#include "support/paths.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Blob two_notes = hex("00903c64 64803c00 00903e50 64803e00");

struct Opened {
  explicit Opened(const Blob& file)
      : song{song_in(file, {.name = "a.mid", .on_problem = [this](const Error& problem) {
                              messages.push_back(problem.message);
                            }})} {}
  std::vector<std::string> messages;
  Song song;
};

Blob fixture(const std::string& name) {
  return read_blob(source_path("tests/fixtures/midi/" + name));
}

TEST(MidiRepairs, DamagedFilesPlayWithOneMessage) {
  for (const auto& [name, notes, words] : std::vector<std::tuple<std::string, int, std::string>>{
           {"volume-255.mid", 8, "at byte 25: in MIDI track 1, a data byte is above 127"},
           {"length-3-over.mid", 8, "MIDI track 1 states 46 bytes, but has 43"},
           {"count-too-high.mid", 8, "the header counts 3 tracks, but the file has 2"},
           {"length-unfilled.mid", 4, "MIDI track 1 states 0 bytes, but has 43"},
           {"last-track-cut.mid", 8, "the file is cut short in MIDI track 2"},
           {"macbinary.mid", 8, "a wrapper of 128 bytes"}}) {
    SCOPED_TRACE(name);
    const Blob file = fixture(name);
    EXPECT_EQ(song_format_of(bytes_of(file)), SongFormat::midi);
    const Opened opened{file};
    EXPECT_EQ(opened.song.note_count(), notes);
    EXPECT_THAT(opened.messages,
                ElementsAre(AllOf(HasSubstr("a.mid: repaired"), HasSubstr(words))));
  }
  EXPECT_EQ(song_in(fixture("volume-255.mid")).tracks[0].controls->volume.at(Seconds{0}), 1);
}

TEST(MidiRepairs, StrayBytesLeaveTheNotesInPlace) {
  const Blob other = hex("00913c64 64813c00 00913e50 64813e00");
  const Blob whole = midi({two_notes, other});
  const std::size_t second = whole.rfind("MTrk");
  for (const Blob& file :
       {midi({hex("00 3c64") + two_notes.substr(1), other}),
        midi({hex("00f8 00f20102 00f17f 00fe") + two_notes, other}),
        Blob{whole}.insert(second, 3, '\0'), Blob{whole}.insert(14, "junk"),
        Blob{whole}.replace(4, 4, big(0, 4)), Blob{whole}.replace(4, 4, little(6)),
        "ID3" + Blob(5000, '\0') + whole, "Content-Type: audio/midi\r\n\r\n" + whole}) {
    const Opened opened{file};
    ASSERT_EQ(opened.song.tracks.size(), 2);
    for (const Track& track : opened.song.tracks) EXPECT_EQ(spelt(track), "60@0+500 62@500+500");
    EXPECT_EQ(opened.messages.size(), 1);
  }
}

TEST(MidiRepairs, SoundFilesGetNoMessage) {
  const Blob whole = midi({two_notes});
  for (const Blob& file :
       {whole + Blob(100, '\x1a'), whole + whole, whole + "XFKM" + big(8, 4) + "MTrk" + big(0, 4),
        midi({hex("00ff0108") + "MTrkMThd" + two_notes}), midi({hex("80808080") + two_notes}),
        Blob{whole}.replace(4, 4, big(8, 4)).insert(14, "ab"),
        chunk("RIFF", "RMID" + chunk("data", whole) + chunk("LIST", "INFO"))}) {
    const Opened opened{file};
    EXPECT_EQ(opened.song.note_count(), 2);
    EXPECT_THAT(opened.messages, IsEmpty());
  }
  EXPECT_EQ(song_format_of(bytes_of("-- MThd starts a MIDI file")), std::nullopt);
}

TEST(MidiRepairs, ATrackThatBreaksOffCostsNoOtherTrack) {
  for (const Blob& damage : {hex("00ff017f"), hex("ffffffffff")}) {
    const Opened opened{midi({two_notes + damage, two_notes})};
    EXPECT_EQ(opened.song.note_count(), 4);
    EXPECT_THAT(opened.messages, ElementsAre(HasSubstr("at byte 38: MIDI track 1 ends with")));
  }
}

TEST(MidiRepairs, ManyFaultsMakeOneShortMessage) {
  Blob file = "junk" + midi(std::vector(500, hex("00b007ff 00f8") + two_notes));
  file.resize(file.size() - 9);
  EXPECT_THAT(Opened{file}.messages,
              ElementsAre(AllOf(HasSubstr("wrapper"), HasSubstr("above 127"), HasSubstr("cable"),
                                HasSubstr("cut short"), testing::SizeIs(testing::Lt(400)))));
}

RC_GTEST_PROP(MidiRepairs, WrongLengthsAndCountsLoseNothing, ()) {
  const auto below = [](int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); };
  std::vector<Blob> tracks(1 + below(5));
  for (Blob& track : tracks) {
    for (int count = 1 + below(3); count > 0; --count) track += two_notes;
  }
  const Blob whole = midi(tracks);
  Blob file = whole;
  if (below(2) == 0) file.replace(10, 2, big(below(9), 2));
  for (std::size_t at = 0; (at = whole.find("MTrk", at + 1)) != Blob::npos;) {
    if (below(2) == 0) file.replace(at + 4, 4, big(below(4) == 0 ? UINT32_MAX : below(120), 4));
  }
  const Opened opened{file};
  RC_ASSERT(written(opened.song, SongFormat::mus) == written(Opened{whole}.song, SongFormat::mus));
  RC_ASSERT(opened.messages.size() == (file == whole ? 0U : 1U));
}

TEST(MidiRepairs, OtherFormatsGetOnlyValidUtf8) {
  const Opened opened{fixture("latin1-name.mid")};
  EXPECT_EQ(opened.messages.size(), 1);
  for (const SongFormat format :
       {SongFormat::mus, SongFormat::muz, SongFormat::base64, SongFormat::esong}) {
    EXPECT_EQ(song_in(written(opened.song, format)).tracks.at(0).name, "Flûte");
    EXPECT_THAT(write_song(opened.song, format)->losses, testing::Contains(HasSubstr("Latin-1")));
  }
  EXPECT_EQ(song_in(written(opened.song, SongFormat::midi), {.encoding = "cp1251"}).tracks[0].name,
            "Flыte");
}

}  // namespace
}  // namespace earshot::test

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "earshot/slicer.hpp"
#include "support/command.hpp"
#include "support/songs.hpp"
#include "support/tone_bank.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class SongCommand : public CommandTest {
 protected:
  SongCommand() {
    Song song = song_of({note(0.1, 0.5, 69, 90), note(1, 0.5, 72)}, 73);
    song.tracks.push_back(song_of({note(2, 0.1, 38)}, first_drum_kit).tracks[0]);
    song.title = "Two\x1b[2J \xc2\x9bparts";
    song.tracks[0].name = "Flûte\a";
    song.length = Seconds{8};
    folder.write("song.mid", written(song, SongFormat::midi));
  }

  /// A tone in each slot from C1 to F1, quieter each time. The one for D1 is too quiet to count.
  void write_master() const {
    constexpr int rate = 8000;
    Signal master(std::size_t{rate} * 6 * 12);
    for (int key = 24; key <= 29; ++key) {
      Signal slot = sine(hertz_of(key + 36), 5, rate, key == 26 ? 0.003 : 0.9 / (key - 23));
      slot.resize(std::size_t{rate} * 6);
      master.insert(master.end(), slot.begin(), slot.end());
    }
    folder.write("master.wav", float_wav(master, rate));
  }
};

TEST_F(SongCommand, InfoListsTracksAndKeepsControlCharactersFromTheTerminal) {
  const Run text = earshot("info song.mid");
  EXPECT_THAT(text.out, testing::ContainsRegex("1 +1 +73 flute +A4-C5 +2 +Flûte"));
  const Run json = earshot("info song.mid --json");
  for (const char* control : {"\x1b", "\a", "\xc2\x9b"})
    EXPECT_THAT(text.out + json.out, Not(HasSubstr(control)));
  const auto facts = nlohmann::json::parse(json.out);
  EXPECT_EQ(facts["title"], "Two\x1b[2J \xc2\x9bparts");
  EXPECT_EQ(facts["duration_ms"], 8000);
  EXPECT_EQ(facts["last_note_ms"], 2000);
  const auto& drums = facts["tracks"][1];
  EXPECT_EQ(std::tuple(drums["instrument"], drums["channel"], drums["notes"]),
            std::tuple(128, 10, 1));
}

TEST_F(SongCommand, RenderBeginsAtTimeZeroLastsTheSongAndIsTheSameEachTime) {
  ASSERT_EQ(earshot("render song.mid -o out.wav --trace notes.json").status, 0);
  EXPECT_EQ(heard(0).size(), 8 * 48'000);
  EXPECT_NEAR(static_cast<double>(onset(heard(0), 1e-7)), 4800 + 48, 48);
  EXPECT_GT(fit_tone(heard(0, 0.3, 0.4), 440).level, 0.003);
  EXPECT_THAT(read_blob(folder / "notes.json"),
              HasSubstr(R"({"note":"on","time":2.0,"track":2,"key":38)"));
  ASSERT_EQ(earshot("render song.mid -o again.wav").status, 0);
  EXPECT_TRUE(read_blob(folder / "out.wav") == read_blob(folder / "again.wav"));

  ASSERT_EQ(earshot("render song.mid -o out.wav --solo 2 --crop 1.5: --seconds 1").status, 0);
  EXPECT_EQ(heard(0).size(), 48'000);
  EXPECT_NEAR(static_cast<double>(onset(heard(0), 1e-7)), 24'000 + 48, 48);
}

TEST_F(SongCommand, PlayGivesTheDeviceTheSongAndEndsWithItsLastNote) {
  // A song waits for its first quarter second, so no load can be late on a busy machine.
  const Run run =
      earshot("play song.mid --crop :0.24", "SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=device.raw");
  ASSERT_EQ(run.status, 0) << run.err;
  const Blob raw = read_blob(folder / "device.raw");
  Signal samples(raw.size() / sizeof(float));
  std::memcpy(samples.data(), raw.data(), samples.size() * sizeof(float));
  const Signal left = channel_of(samples, 0);
  ASSERT_EQ(earshot("render song.mid -o out.wav --crop :0.24").status, 0);
  const Signal rendered = heard(0);
  EXPECT_LT(largest_difference(View{left}.subspan(onset(left, 1e-4), 20'000),
                               View{rendered}.subspan(onset(rendered, 1e-4), 20'000)),
            peak(rendered) / 100)
      << "envelopes are read once a block, and the blocks fall differently";
}

TEST_F(SongCommand, ConvertSaysWhatIsLostAndSetsWhatItIsTold) {
  EXPECT_THAT(earshot("convert song.mid plain.mus").err, HasSubstr("velocities"));
  EXPECT_EQ(song_in(read_blob(folder / "plain.mus")).crop, std::nullopt);
  ASSERT_EQ(
      earshot("convert song.mid set.txt --mute 2 --transpose -12 --instrument 1:harp --crop 1:2")
          .status,
      0);
  const Run again = earshot("convert set.txt set.muz");
  EXPECT_EQ(again.err, "");
  const Song song = song_in(read_blob(folder / "set.muz"));
  EXPECT_EQ(song.tracks.at(0).settings, (TrackSettings{.instrument = 46, .transpose = -12}));
  EXPECT_EQ(song.tracks.at(1).settings, TrackSettings{.muted = true});
  EXPECT_EQ(song.crop, (Crop{Seconds{1}, Seconds{2}}));
}

TEST_F(SongCommand, AFailureNamesItsCauseAndLeavesTheOldFile) {
  folder.write("old.mus", "precious");
  folder.write("cut.mid", read_blob(folder / "song.mid").substr(0, 30));
  folder.write("page.mid", "<html>");
  folder.write("big.mid", written(song_of(std::vector(70'000, note(0, 1))), SongFormat::midi));
  folder.write("fits.mid", written(song_of(std::vector(60'000, note(0, 1))), SongFormat::midi));
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"convert cut.mid old.mus", "cut.mid: at byte 30"},
           {"info page.mid", "page.mid: at byte 0: this is not a MIDI file"},
           {"convert big.mid old.mus", "more than 65535 notes"},
           {"convert song.mid old.mus --mute 3", "no track 3"},
           {"convert song.mid old.mus --crop 9:10", "within the song's 8.00"},
           {"convert song.mid old.mus --encoding nonesuch", "encoding nonesuch"},
           {"convert song.mid song.mid", "is an input"},
           {"convert song.mid out.wav", "must end in .mid"},
           {"render song.mid -o out.wav --bank old.mus", "not a SoundFont"}}) {
    const Run run = earshot(arguments);
    EXPECT_EQ(run.status, 1) << arguments;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  EXPECT_THAT(earshot("convert fits.mid old.mus", "trap '' XFSZ; ulimit -f 8;").err,
              HasSubstr("cannot write old.mus"));
  EXPECT_EQ(read_blob(folder / "old.mus"), "precious");
  for (const auto& entry : std::filesystem::directory_iterator{folder.path()})
    EXPECT_NE(entry.path().extension(), ".part");
}

TEST_F(SongCommand, TheTemplateHasEveryKeyInItsSlot) {
  ASSERT_EQ(earshot("slice --template all.mid --instrument harp").status, 0);
  const Song song = song_in(read_blob(folder / "all.mid"));
  const Track& track = song.tracks.at(0);
  EXPECT_EQ(track.instrument, 46);
  EXPECT_EQ(track.notes.size(), 97);
  EXPECT_THAT(spelt(track), testing::AllOf(testing::StartsWith("12@0+5000 13@6000+5000"),
                                           testing::EndsWith("108@576000+5000")));
}

TEST_F(SongCommand, SlicingLevelsEachSlotAndASongPlaysOnTheBank) {
  write_master();
  EXPECT_THAT(earshot("slice master.wav bank --preset continuous --name pipe").out,
              HasSubstr("5 of 97 notes, C1 to F1"));
  ASSERT_EQ(earshot("slice master.wav bank --instrument 46,47").status, 0);
  ASSERT_EQ(earshot("slice master.wav bank --preset drums --name kit --format wav").status, 0);
  EXPECT_FALSE(exists(folder / "bank/pipe/D1.flac"));
  for (const std::string key : {"C1", "C#1", "F1"}) {
    EXPECT_NEAR(decibels(rms(read_recording(folder / ("bank/pipe/" + key + ".flac")).samples)), -20,
                0.01);
    EXPECT_NEAR(decibels(peak(read_recording(folder / ("bank/master/" + key + ".flac")).samples)),
                -10, 0.01);
    EXPECT_NEAR(decibels(peak(read_recording(folder / ("bank/kit/" + key + ".wav")).samples)), -4,
                0.01);
  }

  Song song = song_of({note(0, 10, 24), note(11, 1, 26)}, 73);
  song.tracks.push_back(song_of({note(12, 1, 29)}, 46).tracks[0]);
  song.tracks.push_back(song_of({note(14, 1, 27)}, first_drum_kit).tracks[0]);
  folder.write("low.mid", written(song, SongFormat::midi));
  EXPECT_THAT(earshot("render low.mid -o out.wav --bank bank").err, HasSubstr("1 note was silent"));
  const auto level = [&](int key, double from) {
    return decibels(fit_tone(heard(0, from, from + 0.1), hertz_of(key + 36)).level /
                    std::pow(100 / 127.0, 4));
  };
  EXPECT_NEAR(level(24, 9.5), -16.2, 0.1);
  EXPECT_NEAR(level(29, 12.5), -10, 0.1);
  EXPECT_NEAR(level(27, 14.5), -4, 0.1);
}

TEST_F(SongCommand, SlicingLeavesABankAloneWhenItCannotFinish) {
  write_master();
  std::filesystem::create_directory(folder / "bank");
  folder.write("bank/bank.json", "{broken");
  EXPECT_THAT(earshot("slice master.wav bank").err, HasSubstr("bank.json"));
  EXPECT_EQ(read_blob(folder / "bank/bank.json"), "{broken");
  EXPECT_FALSE(exists(folder / "bank/master"));
  folder.write("quiet.wav", float_wav(Signal(1000)));
  EXPECT_THAT(earshot("slice quiet.wav other").err, HasSubstr("no slot is louder"));
  EXPECT_THAT(earshot("slice master.wav other --name ../up").err,
              HasSubstr("cannot name a folder"));
}

TEST_F(SongCommand, ANameInAnotherEncodingNamesTheOptionAndIsWrittenAsUtf8) {
  folder.write("in.mid", midi({hex("00ff0304 5370e572 00903c40 10803c00")}));
  EXPECT_THAT(earshot("convert in.mid out.mus").err, testing::HasSubstr("--encoding"));
  EXPECT_THAT(earshot("info out.mus").out, testing::HasSubstr("Spår"));
}

TEST_F(SongCommand, AWrappedFileOfAnyNamePlaysWithOneMessage) {
  folder.write("tune.bin", Blob(128, '\0') + midi({hex("00903c40 10b06f00 10803c00")}));
  folder.write("scene.lua", R"(local ann = join("ann") perform(ann, "tune.bin") wait(1))");
  for (const char* const command : {"info tune.bin", "convert tune.bin out.esong",
                                    "render tune.bin -o out.wav", "render scene.lua -o out.wav"}) {
    const Run run = earshot(command);
    EXPECT_EQ(run.status, 0) << command;
    EXPECT_THAT(run.err, testing::EndsWith(
                             "tune.bin: repaired at byte 0: a wrapper of 128 bytes was skipped\n"));
    EXPECT_EQ(run.err.find("repaired"), run.err.rfind("repaired"));
  }
  EXPECT_THAT(earshot("info out.esong --json").out, HasSubstr(R"("loop_from_ms":80)"));
}

TEST_F(SongCommand, SlicingLeavesMusiciansFolderAlone) {
  folder.write("instruments/recorder/C4.ogg", float_wav(sine(262, 1)));
  folder.write("master.wav", float_wav(sine(262, 1)));
  EXPECT_THAT(earshot("slice master.wav instruments").err, testing::HasSubstr("would hide"));
  EXPECT_FALSE(std::filesystem::exists(folder / "instruments/bank.json"));
}

}  // namespace
}  // namespace earshot::test

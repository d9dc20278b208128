#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sndfile.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"

namespace earshot::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

class CheckCommand : public CommandTest {
 protected:
  /// A sine of 1 kHz in both channels has the same number of LUFS as its peak has dB.
  static Signal tone(double seconds, float peak_db) {
    Signal samples = sine(1000, seconds, 48'000);
    const float gain = std::pow(10.0F, peak_db / 20) / static_cast<float>(peak(samples));
    for (float& sample : samples) sample *= gain;
    return samples;
  }

  [[nodiscard]] Json report(const std::string& arguments = "sounds.toml", int status = 0) const {
    const Run run = earshot("check --json " + arguments);
    EXPECT_EQ(run.status, status) << run.err;
    return Json::parse(run.out);
  }
};

TEST_F(CheckCommand, MeasuresLoudnessAndPeakAsTheFilePlays) {
  folder.write("sounds.toml", "sound.a.files = ['1.wav', '2.wav', '3.wav', '4.wav', '5.wav']");
  folder.write("1.wav", float_wav(tone(2, -23)));
  folder.write("2.wav", float_wav(tone(12, 3)));     // It is streamed, and over full scale.
  folder.write("3.wav", float_wav(tone(0.1, -10)));  // It fills a quarter of the window.
  folder.write("4.wav", float_wav(Signal(4800)));
  Signal left_only;
  for (const float sample : tone(2, -23)) left_only.insert(left_only.end(), {sample, 0});
  folder.write("5.wav", float_wav(left_only, 48'000, 2));

  const Json files = report()["files"];
  ASSERT_EQ(files.size(), 5);
  EXPECT_NEAR(files[0]["lufs"], -23, 0.15);
  EXPECT_NEAR(files[0]["peak_db"], -23, 0.15);
  EXPECT_EQ(files[0]["duration_ms"], 2000);
  EXPECT_NEAR(files[1]["lufs"], 3, 0.15);
  EXPECT_NEAR(files[1]["peak_db"], 3, 0.15);
  EXPECT_NEAR(files[2]["lufs"], -16, 0.25);
  EXPECT_EQ(files[3]["lufs"], nullptr);
  EXPECT_EQ(files[3]["peak_db"], nullptr);
  EXPECT_NEAR(files[4]["lufs"], -26, 0.15);
}

TEST_F(CheckCommand, CountsEachFilesMemoryOnceAndSaysWhenTheCacheIsTooSmall) {
  folder.write("sounds.toml", "sound.a.files = ['a.wav', 'long.wav']\nsound.b.file = 'A.WAV'");
  folder.write("a.wav", float_wav(tone(5, -6)));
  folder.write("long.wav", float_wav(tone(20, -6)));
  const Json facts = report();
  const std::size_t clip = facts["files"][0]["bytes"], stream = facts["files"][1]["bytes"];
  EXPECT_GE(clip, 5 * 48'000 * 2);
  EXPECT_LT(stream, clip);
  EXPECT_EQ(facts["files"][0]["sounds"], Json({"a", "b"}));
  EXPECT_EQ(facts["memory"], Json({{"decoded_bytes", clip + stream},
                                   {"loaded_bytes", clip + stream},
                                   {"cache_bytes", 128 << 20},
                                   {"fits", true}}));

  std::string many;
  for (std::size_t count = 0; count * clip <= 128 << 20; ++count) {
    const std::string name = std::to_string(count);
    std::filesystem::create_hard_link(folder / "a.wav", folder / (name + ".wav"));
    many += fmt::format("sound.{0}.file = '{0}.wav'\n", name);
  }
  folder.write("sounds.toml", many);
  EXPECT_THAT(earshot("check sounds.toml").out, HasSubstr("do not all fit in the default cache"));
}

TEST_F(CheckCommand, ListsMissingUnreadableAndUnusedFilesAndFails) {
  folder.write("sounds.toml",
               "sound.gun.files = ['good.wav', 'gone.wav', 'text.wav']\nsound.b.file = 'gone.wav'");
  for (const char* name : {"Good.wav", "old/spare.WAV", ".trash/a.wav"})
    folder.write(name, float_wav(tone(0.5, -6)));
  folder.write("text.wav", "This is not audio.");
  folder.write("notes.txt", "Nor is this.");

  const Run run = earshot("check sounds.toml");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("   0.50    -6.0     -6.0"));
  EXPECT_THAT(run.out,
              HasSubstr("Missing: 1\n  gone.wav (in b, gun)\nUnreadable: 1\n  text.wav: "));
  EXPECT_THAT(run.out, testing::EndsWith("(in gun)\nUnused: 1\n  old/spare.WAV\n"));
  const Json facts = report("sounds.toml", 1);
  EXPECT_EQ(facts["missing"].at(0)["name"], "gone.wav");
  EXPECT_EQ(facts["unreadable"].at(0)["name"], "text.wav");
  EXPECT_EQ(facts["unused"], Json::array({"old/spare.WAV"}));
}

TEST_F(CheckCommand, FindsDamageDeepInAFileButForgivesOneThatIsCutShort) {
  folder.write("sounds.toml", "sound.a.file = 'a.flac'");
  Blob flac = encode(tone(15, -6), 48'000, 1, SF_FORMAT_FLAC | SF_FORMAT_PCM_16);
  folder.write("a.flac", flac.replace(flac.size() * 3 / 4, 5000, 5000, 'x'));
  EXPECT_EQ(report("sounds.toml", 1)["unreadable"].size(), 1);

  folder.write("sounds.toml", "sound.a.file = 'a.wav'");
  folder.write("a.wav", float_wav(tone(1, -6)).substr(0, 100'000));
  EXPECT_EQ(report()["files"].at(0)["cut_short"], true);
}

TEST_F(CheckCommand, SearchesTheMountsAndThenTheFilesOwnFolder) {
  folder.write("game/sounds.toml", "sound.a.files = ['a.wav', 'b.wav', 'c.wav']");
  folder.write("game/a.wav", float_wav(tone(1, -30)));
  folder.write("game/sfx/a.wav", float_wav(tone(1, -10)));
  folder.write("game/sfx/b.wav", float_wav(tone(1, -10)));
  folder.write("c.pak", pak({{"c.wav", float_wav(tone(1, -10))}}));
  EXPECT_EQ(report("game/sounds.toml", 1)["missing"].size(), 2);
  const Json facts = report("game/sounds.toml --mount game/sfx --mount c.pak");
  EXPECT_NEAR(facts["files"].at(0)["peak_db"], -10, 0.15);
  EXPECT_EQ(facts["unused"], Json::array());
}

TEST_F(CheckCommand, ReportsAMistakeInTheFile) {
  folder.write("sounds.toml", "[sound.a]\nfile = 'a.wav'\nvolme = 1");
  const Run run = earshot("check sounds.toml");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("sounds.toml:3: sound.a.volme: there is no such key; did you"));
  EXPECT_THAT(earshot("check none.toml").err, HasSubstr("none.toml: "));
}

}  // namespace
}  // namespace earshot::test

#include "support/command.hpp"
#include "support/paths.hpp"

#include <gmock/gmock.h>
#include <sndfile.h>

#include <nlohmann/json.hpp>

namespace earshot::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Command = CommandTest;

TEST_F(Command, InfoDescribesAFileByItsContent) {
  folder.write("misnamed.mp3", float_wav(noise(4410), 22'050, 2, sampler_chunk(5, 99)));
  const Run run = earshot("info misnamed.mp3 --json");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(
      nlohmann::json::parse(run.out),
      nlohmann::json::parse(
          R"json({"format": "WAV (32-bit float)", "rate": 22050, "channels": 2, "frames": 2205,
                                      "duration_ms": 100, "loop_start": 5, "loop_end": 100})json"));
  EXPECT_THAT(earshot("info misnamed.mp3").out, testing::ContainsRegex("frames: +2205"));
}

TEST_F(Command, RenderingAnAudioFileGivesItBackInEachFormat) {
  const Signal tone = sine(440, 0.5);
  folder.write("a b.wav", float_wav(tone));
  for (const auto& [name, format, error] :
       {std::tuple{"out.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT, 1e-4},
        {"out.FLAC", SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 1e-4},
        {"out.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 0.05}}) {
    EXPECT_EQ(earshot(std::string{"render 'a b.wav' -o "} + name).status, 0);
    const Recording out = read_recording(folder / name);
    EXPECT_EQ(std::tuple(out.rate, out.channels, out.format), std::tuple(48'000, 2, format));
    EXPECT_LT(largest_difference(out.samples, interleave({tone, tone})), error) << name;
  }
}

TEST_F(Command, AMissingFileCostsOneSoundOneMessageAndTheExitCode) {
  folder.write("tone.wav", float_wav(sine(200, 1)));
  const Run run =
      render(R"(join("ann") sound("gone.wav") sound("tone.wav") sound("GONE.wav") wait(1))");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.err, "earshot: scene.lua:1: gone.wav: no such file in any mount\n");
  EXPECT_NEAR(fit_tone(heard(0), 200).level, 0.5, 1e-4);
}

TEST_F(Command, AFileCutShortIsRenderedAndMentionedOnce) {
  folder.write("half.wav", float_wav(sine(200, 1)).substr(0, 44 + 96'000));
  const Run run = earshot("render half.wav -o out.wav");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err,
            "earshot: half.wav: the file is cut short; the 0.500 s that are there will play\n");
  EXPECT_EQ(heard(0).size(), 24'000);
}

TEST_F(Command, MountsAreSearchedInOrderAndThenTheScenesFolder) {
  for (const auto& [name, hertz] : {std::pair{"one/a.wav", 100},
                                    {"two/a.wav", 200},
                                    {"two/b.wav", 300},
                                    {"b.wav", 400},
                                    {"c.wav", 500}}) {
    folder.write(name, float_wav(sine(hertz, 1, 48'000, 0.1)));
  }
  EXPECT_EQ(
      render(R"(sound("a.wav") sound("b.wav") sound("c.wav") wait(1))", "--mount one --mount two")
          .status,
      0);
  for (const int hertz : {100, 200, 300, 400, 500})
    EXPECT_NEAR(fit_tone(heard(0), hertz).level, hertz % 200 == 0 ? 0 : 0.1, 1e-4);
}

TEST_F(Command, AFailedRenderLeavesTheOldFileAndNoLitter) {
  folder.write("out.wav", "precious");
  EXPECT_EQ(render("wait(1) error('late')").status, 1);
  folder.write("scene.lua", "wait(10)");
  const Run full = earshot("render scene.lua -o out.wav", "trap '' XFSZ; ulimit -f 64;");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write out.wav"));
  EXPECT_EQ(read_blob(folder / "out.wav"), "precious");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{folder.path()}, {}), 4);
}

TEST_F(Command, ASoundThatTheScenePlaysIsNotWrittenOver) {
  const Blob original = float_wav(sine(200, 1));
  folder.write("out.wav", original);
  EXPECT_THAT(render(R"(sound("OUT.wav") wait(0.1))").err, HasSubstr("out.wav is an input"));
  EXPECT_EQ(read_blob(folder / "out.wav"), original);
}

TEST_F(Command, MistakesOnTheCommandLineAreNamed) {
  folder.write("a.wav", float_wav(sine(200, 0.1)));
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"render a.wav -o out.wav --secnods 1", "--secnods"},
           {"render a.wav -o out.wav --seconds nan", "--seconds"},
           {"render a.wav -o out.wav --loss 10", "from 0 to 1"},
           {"render a.wav -o out.wav --mount nowhere", "cannot mount nowhere"},
           {"render a.wav -o out.mp4", ".wav, .flac or .ogg"},
           {"render a.wav -o nowhere/out.wav", "No such file or directory"},
           {"render a.wav -o ./a.wav", "is an input"},
           {"render a.wav", "--output"},
           {"render none.lua -o out.wav", "none.lua: no such file"},
           {"info .", "is a folder"},
           {"info \"$(printf 'a\\033[2J')\"", R"(a\x1b[2J)"},
           {"join nowhere --as ann", "is not HOST:PORT"},
           {"serve a.wav --port 70000", "--port"},
           {"rendre", "rendre"}}) {
    const Run run = earshot(arguments);
    EXPECT_GT(run.status, 0) << arguments;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

TEST_F(Command, PlayGivesTheDeviceTheSamplesThatRenderWrites) {
  const Signal hiss = noise(14'400);
  folder.write("noise.wav", float_wav(hiss));
  folder.write("scene.lua", R"(precache("noise.wav") wait(0.5) sound("noise.wav") wait(0.4))");
  ASSERT_EQ(earshot("play scene.lua", "SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=device.raw").status,
            0);
  const Blob raw = read_blob(folder / "device.raw");
  Signal samples(raw.size() / sizeof(float));
  std::memcpy(samples.data(), raw.data(), samples.size() * sizeof(float));
  const Signal left = channel_of(samples, 0);
  // A busy machine may start it late, and it then catches up by a fraction of a sample at a time.
  ASSERT_LT(onset(left, 0) + 14'000, std::ssize(left));
  EXPECT_NEAR(rms(View{left}.subspan(onset(left, 0), 14'000)), rms(hiss), 0.02);
  EXPECT_NEAR(left[onset(left, 0)], hiss[0], 1e-4);
}

TEST_F(Command, PlayWithNoDeviceSaysSoWithAnExitCodeOfItsOwn) {
  folder.write("a.wav", float_wav(sine(200, 0.1)));
  const Run run = earshot("play a.wav", "SDL_AUDIODRIVER=none");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, AllOf(HasSubstr("no sound device"), HasSubstr("earshot render")));
}

TEST_F(Command, TheDemoRendersCleanlyFromSilenceToSilence) {
  const Run run = earshot("render '" + source_path("examples/demo/scene.lua") + "' -o out.wav");
  EXPECT_EQ(run.status, 0) << run.err;
  const Signal left = heard(0);
  EXPECT_THAT(peak(left), AllOf(testing::Gt(0.2), testing::Lt(0.89)));
  EXPECT_LT(peak(View{left}.first(100)), 1e-3);
  EXPECT_LT(peak(View{left}.last(100)), 1e-3);
}

TEST_F(Command, EveryAudioVectorRendersToTheLengthThatInfoGives) {
  const auto vectors = vectors_folder();
  if (!vectors) GTEST_SKIP() << "EARSHOT_VECTORS is not set";
  int rendered = 0;
  for (const auto& entry : std::filesystem::directory_iterator{*vectors / "audio"}) {
    if (entry.path().extension() == ".md" || entry.path().extension() == ".tsv") continue;
    const std::string file = "'" + entry.path().string() + "'";
    const double duration_ms =
        nlohmann::json::parse(earshot("info --json " + file).out)["duration_ms"];
    const Run run = earshot("render -o out.wav " + file);
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_NEAR(static_cast<double>(heard(0).size()), duration_ms * 48, 0.55) << file;
    ++rendered;
  }
  EXPECT_GE(rendered, 31);
}

}  // namespace
}  // namespace earshot::test

// The options --speakers, --hrtf and --volume, and the channels of the files that come out.

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cstring>

#include "support/band_files.hpp"
#include "support/command.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SpeakersCommand : public CommandTest {
 protected:
  SpeakersCommand() {
    folder.write("tone.wav", float_wav(sine(500, 0.5, 48'000, 0.25)));
    folder.write("hiss.wav", float_wav(noise(24'000)));
  }

  /// Renders a tone from each direction in turn, and returns the loudest channel for each.
  [[nodiscard]] std::vector<int> loudest_channels(const std::vector<int>& degrees,
                                                  const std::string& speakers,
                                                  const std::string& file) const {
    folder.write("scene.lua", fmt::format(R"(join("ann")
      for _, degrees in ipairs{{{}}} do
        local angle = math.rad(degrees)
        sound("tone.wav", {{at = {{math.sin(angle), math.cos(angle), 0}}}})
        wait(0.5)
      end)",
                                          fmt::join(degrees, ", ")));
    const Run run = earshot(fmt::format("render scene.lua --speakers {} -o {}", speakers, file));
    EXPECT_EQ(run.status, 0) << run.err;
    const Recording recording = read_recording(folder / file);
    EXPECT_EQ(recording.samples.size(), degrees.size() * 24'000 * recording.channels);
    std::vector<int> loudest;
    for (std::size_t turn = 0; turn < degrees.size(); ++turn) {
      std::vector<double> levels(recording.channels);
      for (int channel = 0; channel < recording.channels; ++channel) {
        const Signal all = channel_of(recording.samples, channel, recording.channels);
        levels[channel] = rms(View{all}.subspan(turn * 24'000 + 4800, 14'400));
      }
      loudest.push_back(static_cast<int>(std::ranges::max_element(levels) - levels.begin()));
    }
    return loudest;
  }

  [[nodiscard]] std::uint32_t channel_mask(const std::string& file) const {
    const Blob wav = read_blob(folder / file);
    std::uint32_t mask = 0;
    std::memcpy(&mask, &wav.at(wav.find("fmt ") + 28), sizeof mask);
    return mask;
  }
};

TEST_F(SpeakersCommand, EachFormatHasFivePointOneInItsOwnOrder) {
  const std::vector<int> around{-30, 30, 0, -110, 110};
  EXPECT_THAT(loudest_channels(around, "5.1", "out.wav"), ElementsAre(0, 1, 2, 4, 5));
  EXPECT_EQ(channel_mask("out.wav"), 0x3F);
  EXPECT_THAT(loudest_channels(around, "5.1", "out.flac"), ElementsAre(0, 1, 2, 4, 5));
  EXPECT_THAT(loudest_channels(around, "5.1", "out.ogg"), ElementsAre(0, 2, 1, 3, 4));
}

TEST_F(SpeakersCommand, EachFormatHasSevenPointOneInItsOwnOrder) {
  const std::vector<int> around{-30, 30, 0, -150, 150, -90, 90};
  EXPECT_THAT(loudest_channels(around, "7.1", "out.wav"), ElementsAre(0, 1, 2, 4, 5, 6, 7));
  EXPECT_EQ(channel_mask("out.wav"), 0x63F);
  EXPECT_THAT(loudest_channels(around, "7.1", "out.flac"), ElementsAre(0, 1, 2, 4, 5, 6, 7));
  EXPECT_THAT(loudest_channels(around, "7.1", "out.ogg"), ElementsAre(0, 2, 1, 5, 6, 3, 4));
}

TEST_F(SpeakersCommand, AStallAndALateJoinKeepTheirTimesOnEveryLayout) {
  for (const std::string speakers : {"mono", "stereo", "7.1"}) {
    SCOPED_TRACE(speakers);
    const Run run = render(R"(
      wait(0.5) local ann = join("ann")
      wait(2.5) sound("hiss.wav", {loop = true})
      wait(0.5) ann:stall(0.2)
      wait(0.5))",
                           "--speakers " + speakers);
    ASSERT_EQ(run.status, 0) << run.err;
    const Signal first = heard(0);
    EXPECT_EQ(first.size(), 4 * 48'000);
    EXPECT_NEAR(static_cast<double>(onset(first)), 3 * 48'000, 480);
    EXPECT_NEAR(static_cast<double>(std::ranges::count(heard(0, 3.1), 0.0F)), 9600, 256);
  }
}

TEST_F(SpeakersCommand, SongsAndAudioFilesTakeTheSpeakersAndTheVolume) {
  write_band_files(folder, 1);
  for (const std::string input : {"tone.wav", "trio.mid --bank bank"}) {
    SCOPED_TRACE(input);
    ASSERT_EQ(earshot("render -o out.wav " + input).status, 0);
    const Signal stereo = heard(0);
    ASSERT_EQ(earshot("render -o out.wav --volume 0.25 " + input).status, 0);
    EXPECT_NEAR(rms(heard(0)) / rms(stereo), 0.25, 0.005);
    for (const auto& [speakers, channels] : {std::pair{"mono", 1}, {"5.1", 6}, {"7.1", 8}}) {
      ASSERT_EQ(earshot("render -o out.wav " + input + " --speakers " + speakers).status, 0);
      const Recording recording = read_recording(folder / "out.wav");
      EXPECT_EQ(recording.channels, channels);
      EXPECT_EQ(recording.samples.size(), stereo.size() * channels);
      EXPECT_GT(peak(recording.samples), peak(stereo) / 2);
    }
  }
}

TEST_F(SpeakersCommand, HeadphonesTellAheadFromBehindAndStereoDoesNot) {
  const auto difference = [&](const std::string& options) {
    const Run run = render(R"(
      sound("hiss.wav", {at = {0, 2, 0}}) wait(1)
      sound("hiss.wav", {at = {0, -2, 0}}) wait(1))",
                           options);
    EXPECT_EQ(run.status, 0) << run.err;
    return largest_difference(heard(0, 0.1, 0.4), heard(0, 1.1, 1.4));
  };
  EXPECT_LT(difference(""), 0.001);
  EXPECT_GT(difference("--speakers headphones"), 0.05);
}

TEST_F(SpeakersCommand, AHeadFromASofaFileImpliesHeadphones) {
  const std::string scene = R"(sound("tone.wav", {at = {1, 0, 0}}) wait(0.5))";
  ASSERT_EQ(render(scene, "--speakers headphones").status, 0);
  const double far_ear = rms(heard(0));
  const Run run = render(scene, "--hrtf '" KEMAR_SOFA "'");
  ASSERT_EQ(run.status, 0) << run.err;
  // The built-in head is fitted from this file. In stereo the far ear would be silent.
  EXPECT_NEAR(decibels(rms(heard(0)) / far_ear), 0, 0.5);
}

TEST_F(SpeakersCommand, PlayOpensADeviceWithThatManyChannels) {
  folder.write("scene.lua", R"(sound("tone.wav", {at = {1, 0, 0}, loop = true}) wait(1))");
  const Run run =
      earshot("play scene.lua --speakers 7.1", "SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=heard.raw");
  ASSERT_EQ(run.status, 0) << run.err;
  const Signal samples = raw_samples(read_blob(folder / "heard.raw"));
  EXPECT_GT(peak(channel_of(samples, 7, 8)), 0.15);
  EXPECT_EQ(peak(channel_of(samples, 6, 8)), 0);
}

TEST_F(SpeakersCommand, MistakesAreNamedAndNothingIsWritten) {
  folder.write("bad.sofa", "not a head");
  for (const auto& [options, status, message] :
       {std::tuple{"--speakers quad", 2, "stereo, headphones, mono, 5.1 or 7.1"},
        {"--volume 1.5", 2, "from 0 to 1"},
        {"--volume nan", 2, "from 0 to 1"},
        {"--hrtf bad.sofa --speakers 5.1", 1, "--hrtf is a head for headphones"},
        {"--hrtf bad.sofa", 1, "bad.sofa"},
        {"--hrtf none.sofa", 1, "none.sofa"}}) {
    const Run run = earshot(std::string{"render tone.wav -o out.wav "} + options);
    EXPECT_EQ(run.status, status) << options;
    EXPECT_THAT(run.err, HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(folder / "out.wav"));
  }
}

}  // namespace
}  // namespace earshot::test

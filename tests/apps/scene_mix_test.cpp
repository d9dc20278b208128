// A scene's buses, snapshots and listeners, as `earshot render` plays them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

class SceneMix : public CommandTest {
 protected:
  static constexpr double full = 0.1;

  SceneMix() {
    for (const int hertz : {200, 300, 8000})
      folder.write(fmt::format("{}.wav", hertz), float_wav(sine(hertz, 1, 48'000, full)));
    folder.write("hiss.wav", float_wav(noise(24'000)));
  }

  /// The script may call `hum(hertz, bus)`.
  void play(const std::string& script, const std::string& options = {}) {
    const Run run = render(
        R"(local function hum(hertz, bus) sound(hertz .. ".wav", {bus = bus, loop = true}) end )" +
            script,
        options);
    ASSERT_EQ(run.status, 0) << run.err;
    printed = run.out;
  }
  /// The gain of a tone, over the tenth of a second around this time.
  [[nodiscard]] double gain(double hertz, double time, int channel = 0) const {
    return fit_tone(heard(channel, time - 0.05, time + 0.05), hertz).level / full;
  }

  std::string printed;
};

TEST_F(SceneMix, ABusFollowsItsParentAndPassesThroughItsInsertsAndSends) {
  play(R"(
    mix{buses = {
      effects = {volume = 0.5},
      weapons = {parent = "effects", inserts = {{low_pass = 1000}}, sends = {{to = "echo", volume = 0.5}}},
      echo = {},
    }}
    local ann = join("ann")
    hum(200, "weapons") hum(8000, "weapons")
    wait(1) ann:bus("echo", {volume = 0})
    wait(1) ann:bus("effects", {paused = true})
    wait(1) ann:bus("effects", {paused = false}) ann:bus("master", {volume = 0.5})
    wait(1))");
  EXPECT_NEAR(gain(200, 0.5), 1, 0.02);
  EXPECT_LT(gain(8000, 0.5), 0.02);
  EXPECT_NEAR(gain(200, 1.5), 0.5, 0.01);
  EXPECT_LT(gain(200, 2.5), 0.001);
  EXPECT_NEAR(gain(200, 3.5), 0.25, 0.01);
}

TEST_F(SceneMix, TheOtherInsertsDoWhatTheirOptionsSay) {
  play(R"(
    mix{buses = {
      thin = {inserts = {{high_pass = 2000}}},
      bright = {inserts = {{equaliser = {high = 6, high_hertz = 1000}}}},
      squashed = {inserts = {{compressor = {threshold = -40, ratio = 2, makeup = 4}}}},
    }}
    hum(200, "thin") hum(8000, "bright") hum(300, "squashed") wait(1))");
  EXPECT_NEAR(decibels(gain(200, 0.8)), -40, 2);
  EXPECT_NEAR(decibels(gain(8000, 0.8)), 6, 0.3);
  EXPECT_NEAR(decibels(gain(300, 0.8)), -6, 1);
}

TEST_F(SceneMix, ABusGlidesAtTheScenesTimeHoweverLateThePlayerHearsIt) {
  play(R"(
    local ann = join("ann", {latency = 300})
    hum(200)
    wait(1) ann:bus("effects", {volume = 0, over = 1})
    wait(1.5) ann:bus("effects", {volume = 1}) ann:bus("effects", {volume = 0.5, over = 1})
    wait(1))");
  EXPECT_NEAR(gain(200, 0.9), 1, 0.01);
  EXPECT_NEAR(gain(200, 1.5), 0.5, 0.03);
  EXPECT_LT(gain(200, 2.2), 0.001);
  EXPECT_NEAR(gain(200, 3), 0.75, 0.03);
}

TEST_F(SceneMix, DialogueLeadsByDefaultAndDuckingCanTakeItsPlace) {
  const std::string script = R"(hum(300) wait(1) hum(200, "dialogue") wait(1))";
  play(script);
  EXPECT_NEAR(gain(300, 0.5), 1, 0.01);
  EXPECT_GT(decibels(gain(200, 1.8) / gain(300, 1.8)), 10);
  play("mix{dialogue_lead = false} " + script);
  EXPECT_NEAR(gain(300, 1.8), 1, 0.01);
  play(R"(mix{dialogue_lead = false,
              buses = {effects = {ducking = {{under = "dialogue", volume = 0.6}}}}} )" +
       script);
  EXPECT_NEAR(gain(300, 1.8), 0.6, 0.01);
}

TEST_F(SceneMix, SnapshotsComeAndGoForOnePlayer) {
  const std::string script = R"(
    mix{snapshots = {menu = {effects = {volume = 0.25}}}}
    local ann, bob = join("ann"), join("bob")
    hum(200) hum(8000)
    ann:snapshot("menu")
    wait(1) ann:snapshot("menu", 0, 0.1)
    wait(1) ann:snapshot("underwater")
    wait(1))";
  play(script);
  EXPECT_NEAR(gain(200, 0.8), 0.25, 0.01);
  EXPECT_NEAR(gain(8000, 1.3), 1, 0.01);
  EXPECT_LT(gain(8000, 2.8), 0.1);
  play(script, "--as bob");
  EXPECT_NEAR(gain(200, 0.8), 1, 0.01);
}

TEST_F(SceneMix, ThePlayersVolumesMultiplyTheCommandsAndEndWhenTheyLeave) {
  play(R"(
    mix{dialogue_lead = false, buses = {radio = {player_volume = "dialogue"}}}
    local ann = join("ann")
    hum(200, "radio") hum(300)
    ann:volumes{effects = 0.5}
    wait(1) ann:volumes{dialogue = 1, master = 0.5}
    wait(1) ann:leave()
    wait(1) ann = join("ann")
    wait(2) ann:volumes{night_mode = true}
    wait(2))",
       "--volume 0.5");
  EXPECT_NEAR(gain(200, 0.5), 0.25, 0.005);
  EXPECT_NEAR(gain(200, 1.5), 0.25, 0.005);
  EXPECT_NEAR(gain(300, 1.5), 0.125, 0.005);
  EXPECT_NEAR(gain(300, 4.8), 0.5, 0.005);
  EXPECT_GT(std::abs(gain(300, 6.8) - 0.5), 0.03);
}

TEST_F(SceneMix, MetersArePrintedForAnyPlayerUpToTheLastMoment) {
  play(R"(
    local ann, bob = join("ann"), join("bob", {latency = 200})
    hum(200) bob:bus("effects", {volume = 0.1})
    wait(2) ann:meter("effects") ann:meter("movie") bob:meter("master"))");
  EXPECT_THAT(printed, HasSubstr("0:02.0 ann effects: peak -20.0 dB, rms -23."));
  EXPECT_THAT(printed, HasSubstr("0:02.0 ann movie: peak -inf dB"));
  EXPECT_THAT(printed, HasSubstr("0:02.0 bob master: peak -40.0 dB"));
}

TEST_F(SceneMix, TheSpeakersChangeWhileTheFileKeepsItsChannels) {
  play(R"(
    local ann = join("ann")
    sound("200.wav", {at = {1, 0, 0}, loop = true})
    wait(1) ann:speakers("stereo")
    wait(1) ann:speakers("headphones")
    wait(1))",
       "--speakers 7.1");
  EXPECT_GT(gain(200, 0.5, 7), 0.7);
  EXPECT_NEAR(gain(200, 1.5, 1), 1, 0.01);
  EXPECT_LT(gain(200, 1.5, 0) + gain(200, 1.5, 7), 0.001);
  EXPECT_GT(gain(200, 2.5, 0), 0.3);
}

TEST_F(SceneMix, TiltAndRollTurnTheHead) {
  play(R"(
    local ann = join("ann")
    ann:face(90)
    sound("200.wav", {at = {0, 0, 1}, loop = true})
    wait(1) ann:roll(90)
    wait(1) ann:roll(0) ann:tilt(90, 0.2)
    wait(1))",
       "--speakers 7.1");
  constexpr int centre = 2, left_side = 6;
  EXPECT_LT(gain(200, 0.5, centre), 0.6);
  EXPECT_GT(gain(200, 1.5, left_side), 0.8);
  EXPECT_GT(gain(200, 2.5, centre), 0.8);
}

TEST_F(SceneMix, APlayerWhoJumpsHearsNoDopplerSweep) {
  const auto sweep = [&](const std::string& move) {
    play(R"(doppler(1)
      local ann = join("ann")
      sound("300.wav", {at = {0, 20, 0}, loop = true, min_distance = 50})
      wait(1) )" +
         move + " wait(1)");
    return -fit_tone(heard(0, 0.9, 1.3), 300).sinad_db;
  };
  EXPECT_LT(sweep("ann:move({0, 0.5, 0})"), -60);
  EXPECT_GT(sweep("ann:move({0, 0.5, 0}, 0.05)"), -20);
}

TEST_F(SceneMix, FarSoundsAreLateAndDullOnlyForThoseWhoAsk) {
  const std::string script =
      R"(wait(0.5) sound("8000.wav", {at = {343, 0, 0}, min_distance = 400, range = 900}) wait(2))";
  play(script);
  EXPECT_NEAR(static_cast<double>(onset(heard(1))), 24'000, 48);
  play("travel_time(1) " + script);
  EXPECT_NEAR(static_cast<double>(onset(heard(1))), 72'000, 480);
  EXPECT_NEAR(gain(8000, 2, 1), 1, 0.01);
  play("air_absorption(1) " + script);
  EXPECT_LT(gain(8000, 1, 1), 0.3);
}

TEST_F(SceneMix, MistakesAreNamedWithTheirLine) {
  for (const auto& [script, first, second] : std::vector<std::array<const char*, 3>>{
           {"mix{buses = {guns = {parent = 'war'}, war = {parent = 'guns'}}}", "guns", "war"},
           {"mix{buses = {guns = {sends = {{to = 'war'}}}, war = {parent = 'guns'}}}", "guns",
            "war"},
           {"mix{buses = {guns = {parent = 'efects'}}}", "the parent of bus 'guns'", "efects"},
           {"mix{buses = {guns = {sends = {{volume = 1}}}}}", "guns", "needs 'to'"},
           {"mix{buses = {guns = {ducking = {under = 'dialogue'}}}}", "guns", "a list"},
           {"mix{buses = {guns = {inserts = {{flanger = 1}}}}}", "flanger", "low_pass"},
           {"mix{buses = {guns = {inserts = {{low_pass = 1}}}}}", "'low_pass'", "from 10"},
           {"mix{buses = {guns = {inserts = {'low_pass'}}}}", "guns", "one effect"},
           {"mix{buses = {guns = 1}}", "guns", "a table"},
           {"mix{buses = {'guns'}}", "a bus's name", "a string"},
           {"mix{snapshots = {menu = {guns = {}}}}", "menu", "guns"},
           {"mix{} mix{}", "one mix", "one call"},
           {"join('ann') mix{}", "mix", "before the first join"},
           {"wait(1) travel_time(1)", "travel_time", "before the first join"},
           {"sound('200.wav', {bus = 'master'})", "dialogue", "not \"master\""},
           {"join('ann'):snapshot('dazed')", "stunned", "dazed"},
           {"join('ann'):speakers('quad')", "headphones", "quad"},
           {"join('ann'):bus('effects', {over = 1})", "'over'", "'volume'"},
           {"join('ann'):volumes{master = 2}", "'master'", "from 0 to 1"}}) {
    const Run run = render(std::string{"\n"} + script + " wait(1)");
    EXPECT_EQ(run.status, 1) << script;
    EXPECT_THAT(run.err,
                testing::AllOf(HasSubstr("scene.lua:2"), HasSubstr(first), HasSubstr(second)));
  }
}

}  // namespace
}  // namespace earshot::test

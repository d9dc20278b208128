// A scene's local sounds and definitions, as the commands play them. Servers are on loopback only.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/daemon.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

constexpr const char* definitions = R"(
[sound.engine]
loop = true
bus = "motors"
caption = "Engine"
[[sound.engine.layer]]
files = ["200.wav"]
volume = { by = "rpm", points = [[800, 1], [3000, 0]] }
[[sound.engine.layer]]
files = ["300.wav"]
volume = { by = "rpm", points = [[800, 0], [3000, 1]] }
[bus.motors]
parent = "effects"
[snapshot.garage]
motors = { volume = 0.5 }
)";

class SceneLocal : public CommandTest {
 protected:
  SceneLocal() {
    for (const int hertz : {200, 300, 700})
      folder.write(fmt::format("{}.wav", hertz), float_wav(sine(hertz, 1, 48'000, 0.1)));
    folder.write("sounds.toml", definitions);
  }

  void play(const std::string& script, const std::string& options = {}) {
    const Run run = render(script, options);
    ASSERT_EQ(run.status, 0) << run.err;
    printed = run.out;
  }
  /// The gain of a tone, over the tenth of a second around this time.
  [[nodiscard]] double gain(double hertz, double time, int channel = 0) const {
    return fit_tone(heard(channel, time - 0.05, time + 0.05), hertz).level / 0.1;
  }

  /// SDL's disk driver stands in for a sound card.
  [[nodiscard]] std::unique_ptr<Daemon> start(const std::string& arguments,
                                              const std::string& log) const {
    const std::string line = fmt::format(
        "cd '{}' && SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=live exec '{}' {} --seconds 100",
        folder.path().string(), command_path(), arguments);
    return std::make_unique<Daemon>(std::vector<std::string>{"sh", "-c", line}, folder / log);
  }
  [[nodiscard]] bool comes_to_play(double hertz, double wanted) const {
    return eventually([&] {
      const Signal left = channel_of(raw_samples(read_blob(folder / "live")), 0);
      return left.size() >= 4800 &&
             std::abs(fit_tone(View{left}.last(4800), hertz).level / 0.1 - wanted) < 0.05;
    });
  }
  [[nodiscard]] bool comes_to_print(const std::string& log, const char* text) const {
    return eventually([&] { return read_blob(folder / log).find(text) != std::string::npos; });
  }
  /// The scene must be playing the engine at 800 rpm.
  void expect_edits_to_be_heard(const std::vector<std::string>& logs) const {
    ASSERT_TRUE(comes_to_play(200, 1)) << read_blob(folder / logs[0]);
    folder.write("200.wav", float_wav(sine(500, 1, 48'000, 0.1)));
    ASSERT_TRUE(comes_to_play(500, 1));
    folder.write("sounds.toml", "[sound.engine]\nfilez = 1");
    for (const std::string& log : logs) ASSERT_TRUE(comes_to_print(log, "filez")) << log;
    ASSERT_TRUE(comes_to_play(500, 1));
    folder.write("sounds.toml",
                 Blob{definitions}.replace(Blob{definitions}.find("[800, 1]"), 8, "[800, 0.5]"));
    EXPECT_TRUE(comes_to_play(500, 0.5));
  }

  std::string printed;
};

TEST_F(SceneLocal, ALocalSoundStartsAtTheScenesTimeToTheSampleForItsPlayerAlone) {
  const Signal hiss = noise(4800);
  folder.write("hiss.wav", float_wav(hiss));
  const std::string script = R"(
    local ann, bob = join("ann"), join("bob")
    ann:play("hiss.wav")
    wait(0.5) ann:stop_all() ann:play("hiss.wav")
    wait(0.5 + 7 / 48000) ann:play("hiss.wav", {delay = 0.25})
    wait(1))";
  for (const char* link : {"", "--latency 120"}) {
    play(script, link);
    const Signal left = heard(0);
    for (const std::ptrdiff_t start : {0, 24'000, 60'007})
      EXPECT_EQ(locate(View{hiss}.subspan(1000, 2000), left, start + 500, start + 1500),
                start + 1000)
          << link;
  }
  play(script, "--as bob");
  EXPECT_EQ(peak(heard(0)), 0);
}

TEST_F(SceneLocal, AHandleGlidesPausesSeeksAndStops) {
  Signal two_tones = sine(200, 5, 48'000, 0.1);
  std::ranges::copy(sine(700, 5, 48'000, 0.1), std::back_inserter(two_tones));
  folder.write("long.wav", float_wav(two_tones));
  play(R"(
    local hum = join("ann"):play("long.wav", {loop = true})
    wait(0.5) hum:set{volume = 0.1, pitch = 2, over = 0.5}
    wait(1) hum:pause()
    wait(0.5) hum:seek(5) hum:resume()
    wait(0.5) print(hum:is_playing()) hum:stop() print(hum:is_playing())
    wait(0.5))");
  EXPECT_NEAR(gain(200, 0.3), 1, 0.01);
  EXPECT_NEAR(rms(heard(0, 0.73, 0.77)) * std::sqrt(2), 0.055, 0.005);
  EXPECT_NEAR(gain(400, 1.3), 0.1, 0.005);
  EXPECT_EQ(peak(heard(0, 1.6, 1.95)), 0);
  EXPECT_NEAR(gain(1400, 2.3), 0.1, 0.005);
  EXPECT_EQ(peak(heard(0, 2.6)), 0);
  EXPECT_EQ(printed, "true\nfalse\n");
}

TEST_F(SceneLocal, AScriptCanWaitForALocalSoundInSlowMotion) {
  play(R"(
    local ann = join("ann")
    time_scale(0.5) ann:time_scale(0.5) wait(0.5)
    ann:play("700.wav", {bus = "interface"})
    local slow = ann:play("200.wav", {pitch = 2})
    while slow:is_playing() do wait(0.01) end)");
  EXPECT_NEAR(static_cast<double>(heard(0).size()), 120'000, 480);
  EXPECT_NEAR(gain(700, 1), 1, 0.01);
  EXPECT_NEAR(gain(100, 2.4), 1, 0.01);
}

TEST_F(SceneLocal, ALocalSoundFollowsAnEntityOrTurnsWithTheListener) {
  play(R"(
    local ann, bee = join("ann"), entity{at = {-1, 0, 0}}
    ann:play("200.wav", {on = bee, loop = true})
    ann:play("300.wav", {at = {-1, 0, 0}, relative = true, loop = true})
    wait(0.5) bee:move({2, 0, 0}, 0.2)
    wait(0.7) ann:face(180)
    wait(0.5) bee:remove()
    wait(0.5))");
  EXPECT_NEAR(gain(200, 0.3, 0), 1, 0.02);
  EXPECT_NEAR(gain(200, 1, 1), 0.5, 0.03);
  EXPECT_NEAR(gain(200, 1.5, 0), 0.5, 0.03);
  EXPECT_NEAR(gain(300, 1.5, 0), 1, 0.02);
  EXPECT_LT(gain(200, 2, 0), 0.001);
}

TEST_F(SceneLocal, DefinedNamesWorkForSoundsBusesAndSnapshots) {
  play(R"(
    local truck = entity{at = {-1, 0, 0}}
    definitions("sounds.toml")
    mix{buses = {horns = {parent = "motors"}}}
    local ann = join("ann")
    local motor = sound("engine", {on = truck, parameters = {rpm = 800}})
    sound("700.wav", {bus = "horns", loop = true})
    wait(0.5) motor:set{parameters = {rpm = 3000}}
    wait(0.5) ann:parameters({rpm = 1900}, {on = truck})
    wait(0.5) ann:snapshot("garage", 1, 0) ann:bus("motors", {volume = 0.5})
    wait(0.5) stop_all{bus = "motors"}
    wait(0.5) ann:parameters{rpm = 3000} ann:play("engine")
    wait(0.5) ann:stop_all{bus = "effects"}
    wait(0.5))",
       "--captions --trace trace.jsonl");
  EXPECT_NEAR(gain(200, 0.3), 1, 0.02);
  EXPECT_NEAR(gain(300, 0.8), 1, 0.02);
  EXPECT_NEAR(gain(300, 1.3), 0.5, 0.02);
  EXPECT_NEAR(gain(700, 1.8), 0.25, 0.02);
  EXPECT_LT(gain(300, 2.3), 0.001);
  EXPECT_NEAR(gain(300, 2.8), 0.25, 0.02);
  EXPECT_LT(gain(300, 3.3), 0.001);
  EXPECT_EQ(printed, "0:00.0 [Engine] (-90 degrees)\n0:02.5 [Engine]\n");
  EXPECT_THAT(read_blob(folder / "trace.jsonl"), HasSubstr(R"({"caption":"Engine")"));
}

TEST_F(SceneLocal, APredictionIsHeardOnceAndOthersHearTheServersCopy) {
  const std::string script = R"(
    local ann, bob = join("ann"), join("bob")
    local car = entity{at = {-2, 0, 0}}
    wait(0.5) local own = ann:predict("200.wav", {on = car, loop = true, delay = 0.1})
    wait(0.2) local served = sound("200.wav", {on = car, loop = true, predicted = own})
    wait(0.8) own:set{volume = 0.5}
    wait(3.5) served:stop()
    wait(0.5))";
  play(script);
  EXPECT_NEAR(static_cast<double>(onset(heard(0), 0.001)), 28'800, 4);
  EXPECT_NEAR(gain(200, 1.2), 0.5, 0.03);
  EXPECT_NEAR(gain(200, 4.8), 0.25, 0.02);
  EXPECT_LT(gain(200, 5.3), 0.001);
  play(script, "--as bob");
  EXPECT_NEAR(gain(200, 4.8), 0.5, 0.03);
}

TEST_F(SceneLocal, APlayerHearsWhatReachesThoseWhoShareTheScreen) {
  play(R"(
    local ann, bob = join("ann"), join("bob", {at = {500, 0, 0}})
    sound("200.wav", {at = {499, 0, 0}, loop = true})
    wait(0.5) ann:split_screen{bob}
    wait(0.5) bob:face(180)
    wait(0.5) bob:leave()
    wait(0.5))");
  EXPECT_EQ(gain(200, 0.3), 0);
  EXPECT_NEAR(gain(200, 0.9, 0), 1, 0.02);
  EXPECT_NEAR(gain(200, 1.3, 1), 1, 0.02);
  EXPECT_LT(gain(200, 1.9, 1), 0.001);
}

TEST_F(SceneLocal, MistakesAreNamedWithTheirLine) {
  folder.write("bad.toml", "[sound.a]\nfilez = 1");
  for (const auto& [script, message] : std::vector<std::array<const char*, 2>>{
           {"join('ann') definitions('sounds.toml')", "before the first join"},
           {"definitions('bad.toml')", "filez"},
           {"mix{} definitions('sounds.toml')", "before mix"},
           {"definitions('sounds.toml') mix{buses = {motors = {}}}", "'motors' already"},
           {"sound('200.wav', {at = {1, 0, 0}, relative = true})", "player:play"},
           {"sound('200.wav', {parameters = {rpm = 'high'}})", "'rpm'"},
           {"sound('200.wav', {predicted = join('ann'):play('200.wav')})", "player:predict"},
           {"join('ann'):play('gone.wav')", "gone.wav"},
           {"join('ann'):play('200.wav'):set{at = {1, 0, 0}}", "'at'"},
           {"time_scale(0)", "from 0.1 to 4"},
           {"join('a'):split_screen{join('b'), join('c'), join('d'), join('e')}", "at most 4"}}) {
    const Run run = render(std::string{"\n"} + script + " wait(1)");
    EXPECT_EQ(run.status, 1) << script;
    EXPECT_THAT(run.err, testing::AllOf(HasSubstr("scene.lua:2"), HasSubstr(message)));
  }
}

TEST_F(SceneLocal, PlayReloadsEditedFilesAndPlaysOnAfterAMistake) {
  folder.write("scene.lua", "definitions('sounds.toml') sound('engine') wait(100)");
  const auto player = start("play scene.lua", "log");
  expect_edits_to_be_heard({"log"});
}

TEST_F(SceneLocal, ServeAndJoinCarryLocalSoundsAndReloadEditedFiles) {
  folder.write("scene.lua", R"(
    definitions("sounds.toml")
    local ann, bob = join("ann"), join("bob", {at = {500, 0, 0}})
    ann:split_screen(bob) ann:time_scale(2) time_scale(0.5)
    sound("engine", {at = {499, 0, 0}})
    local bee = entity{at = {-1, 0, 0}}
    while true do
      local buzz = ann:play("700.wav", {on = bee, loop = true, volume = 0.1})
      buzz:set{volume = 0.5}
      wait(1) buzz:stop()
    end)");
  const auto server = start("serve scene.lua --port 0", "served");
  ASSERT_TRUE(comes_to_print("served", "\n"));
  const std::string line = read_blob(folder / "served");
  ASSERT_THAT(line, testing::StartsWith("listening on 127.0.0.1:"));
  const auto player =
      start("join " + line.substr(13, line.find('\n') - 13) + " --as ann --captions", "log");
  EXPECT_TRUE(comes_to_play(700, 0.5));
  EXPECT_TRUE(comes_to_print("log", "[Engine]"));
  expect_edits_to_be_heard({"log", "served"});
}

}  // namespace
}  // namespace earshot::test

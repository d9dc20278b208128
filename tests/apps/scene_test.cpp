#include <gmock/gmock.h>

#include "support/command.hpp"

namespace earshot::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Scene : public CommandTest {
 protected:
  Scene() {
    folder.write("tone.wav", float_wav(sine(200, 1)));
    folder.write("click.wav", float_wav(Signal(48, 0.25)));
  }
};

TEST_F(Scene, EachLineOfAWorldWithATruckIsHeard) {
  folder.write("bell.wav", float_wav(sine(1000, 2)));
  const Run run = render(R"(
    limits{voices = 64, per_sound = 4}
    local ann = join("ann", {at = {0, 0, 0}})
    local truck = entity{at = {5, 20, 0}}
    local engine = sound("tone.wav", {on = truck, loop = true, volume = 0.8, range = 50})
    truck:move({5, -20, 0}, 4)
    ann:face(90)
    sound("bell.wav", {at = {0, -2, 0}, pitch = 1.1, priority = 10})
    wait(4)
    engine:stop()
    wait(0.5)
    sound("click.wav", {to = ann})
    wait(0.5))");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(heard(0).size(), 240'000);
  const auto engine = [&](int ear, double at) {
    return fit_tone(heard(ear, at - 0.05, at + 0.05), 200).level;
  };
  EXPECT_GT(engine(0, 0.5), 4 * engine(1, 0.5));
  EXPECT_NEAR(engine(0, 2), 0.5 * 0.8 / 5 * 0.707, 0.003);
  EXPECT_GT(engine(1, 3.5), 4 * engine(0, 3.5));
  EXPECT_NEAR(fit_tone(heard(1, 0.1, 1), 1100).level, 0.25, 1e-3);
  EXPECT_LT(fit_tone(heard(0, 0.1, 1), 1100).level, 1e-3);
  EXPECT_EQ(onset(heard(0, 4.01), 0), 23'520);
}

TEST_F(Scene, ASoundGlidesStaysOutOfTheReverbAndIsMuffledByTheEnvironment) {
  const Run run = render(R"(
    local ann = join("ann")
    ann:environment("hall")
    local hum = sound("tone.wav", {loop = true, reverb = 0})
    wait(0.5)
    hum:set{volume = 0.2, pitch = 4, over = 1}
    wait(1.5)
    ann:environment("none", {cutoff = 100})
    wait(1))");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_NEAR(hertz_in(heard(0, 0.95, 1.05)), 500, 10);
  EXPECT_NEAR(peak(heard(0, 0.995, 1.005)), 0.3, 0.01);
  EXPECT_NEAR(fit_tone(heard(0, 1.6, 1.9), 800).level, 0.1, 1e-3);
  EXPECT_LT(peak(heard(0, 2.7, 2.9)), 0.01);
}

TEST_F(Scene, ASoundThatJumpsHasNoDopplerEffect) {
  const Run run = render(R"(
    doppler(1)
    join("ann")
    local hum = sound("tone.wav", {at = {0, 10, 0}, loop = true, min_distance = 50})
    wait(0.5)
    hum:set{at = {0, 15, 0}, jump = true}
    wait(0.5)
    hum:set{at = {0, 20, 0}}
    wait(0.5))");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_NEAR(hertz_in(heard(0, 0.45, 0.75)), 200, 0.1);
  EXPECT_LT(hertz_in(heard(0, 0.95, 1.25)), 195);
}

TEST_F(Scene, SampleZeroIsSceneTimeZeroOnAnyLink) {
  // One sound in a hundred loses two copies on the last link, and is late. With this seed none
  // does.
  for (const char* link : {"", "--latency 150", "--latency 80 --jitter 40 --loss 0.1 --seed 2"}) {
    ASSERT_EQ(
        render(
            R"(join("ann") for i = 1, 3 do sound("click.wav") wait(1/3) end sound("click.wav") wait(0.1))",
            link)
            .status,
        0);
    const Signal left = heard(0);
    for (const int frame : {0, 16'000, 32'000, 48'000}) {
      EXPECT_EQ(onset(View{left}.subspan(std::max(frame - 1000, 0))), std::min(frame, 1000))
          << link;
    }
  }
}

TEST_F(Scene, AsChoosesWhoseEarsAndTheyHearOnlyWhileThere) {
  const Signal hiss = noise(240'000);
  folder.write("long.wav", float_wav(hiss));
  const std::string scene = R"(
    local ann = join("ann")
    sound("long.wav") sound("tone.wav", {to = ann, loop = true})
    wait(1)
    local bob = join("bob", {latency = 50})
    wait(1) bob:leave() wait(1) join("bob") wait(1))";
  ASSERT_EQ(render(scene, "--as bob").status, 0);
  EXPECT_EQ(heard(0).size(), 192'000);
  EXPECT_EQ(peak(heard(0, 0, 0.9)), 0);
  EXPECT_LT(largest_difference(heard(0, 1.1, 1.9), View{hiss}.subspan(52'800, 38'400)), 1e-4);
  EXPECT_EQ(peak(heard(0, 2.02, 2.9)), 0);
  EXPECT_LT(largest_difference(heard(0, 3.2, 4), View{hiss}.subspan(153'600, 38'400)), 1e-4);
  EXPECT_THAT(render(scene, "--as cy").err, HasSubstr("no such player; try ann, bob"));
}

TEST_F(Scene, PlayersMoveTurnAndCarrySounds) {
  ASSERT_EQ(render(R"(
    local ann = join("ann")
    local bob = join("bob", {at = {1, 0, 0}})
    local hum = sound("tone.wav", {on = bob, loop = true})
    wait(1) ann:face(180)
    wait(1) bob:move({-2, 0, 0})
    wait(1) ann:move({-1, 0, 0}, 0.2) hum:set{volume = 0.5, pitch = 2}
    wait(1))")
                .status,
            0);
  EXPECT_NEAR(fit_tone(heard(1, 0, 0.99), 200).level, 0.5, 1e-3);
  EXPECT_NEAR(fit_tone(heard(0, 1.1, 1.99), 200).level, 0.5, 1e-3);
  EXPECT_NEAR(fit_tone(heard(1, 2.1, 2.99), 200).level, 0.25, 1e-3);
  EXPECT_NEAR(fit_tone(heard(1, 3.4, 4), 400).level, 0.25, 1e-3);
}

TEST_F(Scene, WhatTravelsWithAFastPlayerStaysWhereItIs) {
  ASSERT_EQ(render(R"(
    local ann = join("ann")
    local escort = entity{at = {0, 1, 0}}
    sound("tone.wav", {on = escort, loop = true})
    ann:move({200, 0, 0}, 2) escort:move({200, 1, 0}, 2)
    wait(2))")
                .status,
            0);
  for (const int ear : {0, 1})
    EXPECT_NEAR(fit_tone(heard(ear, 0.1, 1.9), 200).level, 0.5 * 0.707, 0.01);
}

TEST_F(Scene, WallsConesChannelsAndEnvironmentsAreHeard) {
  ASSERT_EQ(render(R"(
    local ann = join("ann")
    local speaker = entity{at = {1, 0, 0}, owner = ann}
    local hum = sound("tone.wav", {on = speaker, channel = 1, loop = true, to = "owner", cone = {direction = {1, 0, 0}}})
    wait(1) hum:set{direction = {-1, 0, 0}}
    wait(1) local door = wall{from = {0.5, -1, 0}, to = {0.5, 1, 0}, volume = 0}
    wait(1) door:remove()
    ann:environment("hall")
    wait(1) sound("click.wav", {on = speaker, channel = 1})
    wait(1))")
                .status,
            0);
  for (const auto& [second, level] : {std::pair{0, 0.125}, {1, 0.5}, {2, 0.0}}) {
    EXPECT_NEAR(fit_tone(heard(1, second + 0.5, second + 0.9), 200).level, level, 1e-3) << second;
  }
  EXPECT_GT(rms(heard(1, 4.1, 4.3)), 0.01);
  EXPECT_LT(rms(heard(1, 4.8, 5)), rms(heard(1, 4.1, 4.3)) / 4);
}

TEST_F(Scene, TheTraceSaysWhoHeardEachSoundAndWhyTheOthersDidNot) {
  const Run run = render(R"(
    limits{voices = 1}
    local ann, bob = join("ann"), join("bob", {at = {500, 0, 0}})
    sound("tone.wav", {at = {1, 0, 0}, priority = 1})
    wait(0.5) sound("click.wav", {except = bob})
    wait(1) sound("gone.wav", {to = {bob}})
    wait(0.5))",
                         "--trace trace.jsonl");
  EXPECT_EQ(run.status, 1);
  const std::string trace = read_blob(folder / "trace.jsonl");
  EXPECT_THAT(
      trace,
      testing::EndsWith(
          R"({"sound":1,"name":"tone.wav","time":0.0,"heard":["ann"],"not_heard":{"bob":"out of range"}}
{"sound":2,"name":"click.wav","time":0.5,"heard":[],"not_heard":{"ann":"over a cap","bob":"not in the audience"}}
{"sound":3,"name":"gone.wav","time":1.5,"heard":[],"not_heard":{"ann":"not in the audience","bob":"file missing"}}
)"));
  EXPECT_THAT(
      trace,
      testing::ContainsRegex(
          R"("player":"bob","bytes":[0-9]+,"bytes_per_second":[0-9.]+,"delay_ms":1[0-9]\.)"));
}

TEST_F(Scene, MusicSavesAndRestoresAreHeard) {
  const Signal day = noise(576'000, 1);
  const Signal battle = noise(96'000, 2);
  const Signal fanfare = noise(24'000, 3);
  folder.write("day.wav", float_wav(day));
  folder.write("battle.wav", float_wav(battle));
  folder.write("fanfare.wav", float_wav(fanfare));
  const Run run = render(R"(
    local ann = join("ann")
    music.background({"day.wav", "tone.wav"}, {random = false})
    wait(1) music.play({"battle.wav"}, {to = ann})
    wait(1) music.theme("fanfare.wav")
    wait(2) local state = save()
    music.stop{fade = true}
    wait(3) music.resume()
    wait(1) restore(state)
    wait(1))");
  ASSERT_EQ(run.status, 0) << run.err;
  for (const auto& [at, track, position] : {std::tuple{0.1, &day, 0.1},
                                            {1.1, &battle, 0.1},
                                            {2.1, &fanfare, 0.1},
                                            {2.6, &battle, 1.1},
                                            {3.6, &day, 0.1},
                                            {7.1, &day, 2.6},
                                            {8.1, &day, 0.6}}) {
    EXPECT_LT(largest_difference(heard(0, at, at + 0.3),
                                 View{*track}.subspan(std::lround(position * 48'000), 14'400)),
              2e-4)
        << at;
  }
  EXPECT_EQ(peak(heard(0, 6.01, 7)), 0);
}

TEST_F(Scene, MusicGoesOnFromWhereAPlayerLeftOnASlowLink) {
  const Signal day = noise(384'000, 1);
  folder.write("day.wav", float_wav(day));
  const Run run = render(R"(
    local ann = join("ann")
    music.play({"day.wav"})
    wait(3) ann:leave()
    wait(1) join("ann")
    wait(2))",
                         "--latency 200 --jitter 50");
  ASSERT_EQ(run.status, 0) << run.err;
  const auto position = [&](double at) {
    return static_cast<double>(locate(heard(0, at, at + 0.005), day, 0, 380'000)) / 48'000;
  };
  EXPECT_NEAR(position(5) - 1, position(2.5) + 0.5, 0.1);
}

TEST_F(Scene, TheSameSeedGivesTheSameBytes) {
  const std::string scene = R"(
    join("ann")
    for name in pairs{a = 1, b = 1, c = 1, d = 1, e = 1} do
      sound("tone.wav", {pitch = name:byte() / 100, at = {math.random(), 1, 0}})
      wait(0.2)
    end)";
  const auto bytes = [&](const std::string& seed) {
    EXPECT_EQ(render(scene, "--jitter 50 --loss 0.2 --seed " + seed).status, 0);
    return read_blob(folder / "out.wav");
  };
  EXPECT_TRUE(bytes("5") == bytes("5"));
  EXPECT_FALSE(bytes("5") == bytes("6"));
}

TEST_F(Scene, SecondsCutsAnEndlessSceneShort) {
  const std::string scene = R"(while true do sound("click.wav") wait(1) end)";
  EXPECT_EQ(render(scene, "--seconds 2.5").status, 0);
  EXPECT_EQ(heard(0).size(), 120'000);
  EXPECT_THAT(render(scene).err, AllOf(HasSubstr("still going"), HasSubstr("--seconds")));
}

TEST_F(Scene, AMistakeNamesItsLine) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {R"(sound("tone.wav", {volum = 1}))", "unknown option 'volum'"},
           {R"(sound("tone.wav", {pitch = 9}))", "'pitch' must be a number from 0.25 to 4, not 9"},
           {R"(sound("tone.wav", {volume = 0/0}))", "not NaN"},
           {R"(sound("tone.wav", {at = {1, math.huge, 0}}))", "the y of 'at'"},
           {R"(sound("tone.wav", {at = {1, 2}}))", "three numbers"},
           {R"(sound("tone.wav", {1, 2, 3}))", "a value without a name"},
           {R"(sound("tone.wav", {loop = "yes"}))", "true or false"},
           {R"(sound("tone.wav", {on = trcuk}))", "'trcuk' is not defined"},
           {R"(sound("tone.wav", {to = "ann"}))", "must be a player"},
           {R"(sound("tone.wav", {channel = 1}))", "needs `on`"},
           {R"(sound("tone.wav", {to = {ann, 5}}))", "each of 'to' must be a player"},
           {R"(sound("tone.wav", {min_distance = 200}))", "beyond the sound's 'range'"},
           {R"(sound("tone.wav", {on = ann}):set{at = {0, 0, 0}})", "started 'at' a place"},
           {R"(sound("gone.wav"))", "no such file"},
           {R"(ann:environment("cav"))", "one of none, room"},
           {R"(sound("../tone.wav"))", "outside the mounts"},
           {R"(ann.face(90))", "with a colon"},
           {R"(ann:fly())", "fly"},
           {R"(music.play({}))", "1 to 256 tracks"},
           {R"(music.background({"gone.ogg"}))", "gone.ogg: no such file"},
           {R"(music.stop{fdae = true})", "unknown option 'fdae'"},
           {R"(restore("some other bytes"))", "not an Earshot save"},
           {R"(join("ann"))", "joined already"},
           {R"(limits{voices = 1})", "before the first join"},
           {R"(wait(-1))", "not -1"},
           {R"(wait())", "not nothing"},
           {R"(error({}))", "no message"},
           {R"(x = = 1)", "unexpected symbol"}}) {
    const Run run = render("local ann = join('ann')\n\n" + line + "\nwait(0.1)");
    EXPECT_EQ(run.status, 1) << line;
    EXPECT_THAT(run.err, AllOf(testing::StartsWith("earshot: scene.lua:3: "), HasSubstr(message)));
  }
}

TEST_F(Scene, HasNoAccessToFilesOrProcesses) {
  const Run run = render(R"(
    for _, name in ipairs{"io", "os", "require", "package", "dofile", "loadfile", "load", "debug"} do
      assert(_G[name] == nil, name)
    end
    print("sealed\27[2J", now())
    wait(0.1))");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.out, "sealed\\x1b[2J\t0.0\n");
}

TEST_F(Scene, ARunawayIsStoppedWithAMessage) {
  for (const auto& [scene, message] : std::vector<std::pair<std::string, std::string>>{
           {"while true do end", "without waiting"},
           {"while true do pcall(function() while true do end end) end", "without waiting"},
           {"while true do wait(0) end", "without waiting"},
           {"while true do sound('tone.wav') end", "limit"},
           {"local s = 'x' while true do s = s .. s end", "memory"},
           {"local function f() return 1 + f() end f()", "stack overflow"}}) {
    const Run run = render(scene);
    EXPECT_EQ(run.status, 1) << scene;
    EXPECT_THAT(run.err, AllOf(HasSubstr("scene.lua:1: "), HasSubstr(message)));
  }
}

TEST_F(Scene, ARunawayInsideALibraryCallIsStoppedToo) {
  const Run run = render(R"(string.find(("a"):rep(100), ("a-"):rep(30) .. "b"))");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("stuck"));
}

TEST_F(Scene, AFinaliserCannotCallIntoASceneThatHasEnded) {
  const Run run = render(R"(
    local ann = join("ann")
    keep = setmetatable({}, {__gc = function() ann:move({1, 0, 0}) print("still here") end})
    wait(0.1))");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.out, "");
}

TEST_F(Scene, ATraceIsNeverWrittenOverAnotherKindOfFile) {
  folder.write("other.wav", "RIFF");
  EXPECT_THAT(render("wait(0.1)", "--trace other.wav").err, HasSubstr("is not a trace"));
  EXPECT_EQ(read_blob(folder / "other.wav"), "RIFF");
}

TEST_F(Scene, OpensAsWindowsEditorsSaveIt) {
  EXPECT_EQ(render("\xef\xbb\xbf-- caf\xe9\r\nsound([[.\\TONE.wav]])\r\nwait(1)\r\n").status, 0);
  EXPECT_NEAR(fit_tone(heard(0), 200).level, 0.5, 1e-4);
  EXPECT_THAT(render({"\xff\xfew\0a\0i\0t\0", 10}).err, HasSubstr("save it as UTF-8"));
  EXPECT_THAT(render("sound('tone.wav')").err, HasSubstr("end it with wait"));
}

}  // namespace
}  // namespace earshot::test

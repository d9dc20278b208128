#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/band_files.hpp"
#include "support/command.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

class PerformingScene : public CommandTest {
 protected:
  PerformingScene() { write_band_files(folder, 30); }

  [[nodiscard]] Run stage(const std::string& script, const std::string& options = {}) const {
    return render(
        R"(local ann, bob, cat = join("ann"), join("bob", {latency = 120}), join("cat") )" + script,
        "--bank bank " + options);
  }
  /// Which of the drones are heard at that time.
  [[nodiscard]] std::string drones(double at) const {
    const Signal signal = heard(0, at, at + 0.2);
    std::string found;
    for (int member = 0; member < 3; ++member) {
      if (fit_tone(signal, hertz_of(60 + 12 * member)).level > usual_tone_level / 2)
        found += "123"[member];
    }
    return found;
  }
};

TEST_F(PerformingScene, ASoloStartsWithinASecondAndStops) {
  const Run run = stage(R"(local solo = perform(ann, "trio.mid") wait(3) solo:stop() wait(1)
      perform(bob, "trio.mid", {1, transpose = 12, from = 28}) wait(1.5) solo:stop() wait(3))",
                        "--as cat --trace trace.jsonl");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(drones(0.7), "123");
  EXPECT_EQ(drones(3.3), "");
  EXPECT_EQ(drones(6), "2");
  EXPECT_EQ(drones(7.5), "");
  EXPECT_THAT(read_blob(folder / "trace.jsonl"),
              HasSubstr(R"("key":72,"velocity":100,"performer":"bob")"));
}

TEST_F(PerformingScene, ABandsMembersComeAndGo) {
  const Run run = stage(R"(local duo = band({[ann] = {1}, [bob] = {2}}, "trio.mid") wait(4)
      duo:add(cat, {3}) wait(3) duo:stop(ann) wait(2) mute(ann, cat) wait(1) mute(ann, cat, false) bob:leave() wait(2))",
                        "--loss 0.1");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(drones(3), "12");
  EXPECT_EQ(drones(6.5), "123");
  EXPECT_EQ(drones(8.5), "23");
  EXPECT_EQ(drones(9.5), "2");
  EXPECT_EQ(drones(11.5), "3");
}

TEST_F(PerformingScene, ALiveNoteLastsAsLongAsItIsHeld) {
  ASSERT_EQ(stage(R"(wait(1) note(bob, 72, 1, {instrument = "harp"}) wait(2))").status, 0);
  EXPECT_EQ(drones(0.8) + "," + drones(1.2) + "," + drones(1.8) + "," + drones(2.3), ",2,2,");
}

TEST_F(PerformingScene, LiveNotesAreBentFadedAndHeldByPedals) {
  const Run run = stage(R"(local organ = {instrument = "church organ"} wait(1)
      pedal(bob, "sustain", true, organ) note(bob, 72, 0.1, organ) wait(1) bend(bob, 12, organ) wait(1)
      controller(bob, "expression", 0, organ) wait(1) controller(bob, 11, 1, organ) bend(bob, -12, organ)
      wait(1) pedal(bob, "sustain", false, organ) portamento(bob, 0.5) wait(1))");
  ASSERT_EQ(run.status, 0) << run.err;
  std::string story;
  for (const double at : {1.6, 2.6, 3.6, 4.6, 5.6}) story += drones(at) + ",";
  EXPECT_EQ(story, "2,3,,1,,");
}

TEST_F(PerformingScene, MistakesAreNamed) {
  for (const auto& [script, message] : std::vector<std::pair<std::string, std::string>>{
           {R"(perform(ann, "none.mid"):stop())", "none.mid: no such file"},
           {R"(perform(ann, "bank/bank.json"))", "not a MIDI file"},
           {R"(perform("ann", "trio.mid"))", "a player"},
           {R"(perform(ann, "trio.mid", {7}))", "has no track 7"},
           {R"(perform(ann, "trio.mid", {tracks = 1}))", "a part holds"},
           {R"(band({ann, bob}, "trio.mid"))", "each key of the members"},
           {R"(bob:leave() band({[bob] = {1}}, "trio.mid"))", "bob has left"},
           {R"(controller(ann, "wah", 1))", "one of modulation"},
           {R"(controller(ann, "pan", 1, {key = 60}))", "takes a key"},
           {R"(song_effects(false))", "before"},
           {R"(note(ann, 60, 1, {instrument = "kazoo"}))", "General MIDI"}}) {
    const Run run = stage(script + " wait(1)");
    EXPECT_EQ(run.status, 1) << script;
    EXPECT_THAT(run.err, testing::AllOf(HasSubstr("scene.lua:1"), HasSubstr(message)));
  }
}

TEST_F(PerformingScene, InfoWarnsOfABudgetBeforehand) {
  const std::string song = (openmsx / "tttheme2.mid").string();
  EXPECT_THAT(earshot("info " + song).out,
              testing::AllOf(HasSubstr("(budget 256)"), testing::Not(HasSubstr("over budget"))));
  EXPECT_THAT(earshot("info --budget 64 " + song).out,
              testing::AllOf(HasSubstr("for bytes"), testing::Not(HasSubstr("for voices"))));
  EXPECT_THAT(earshot("info --voices 4 " + song).out,
              testing::AllOf(HasSubstr("for voices"), testing::Not(HasSubstr("for bytes"))));
  EXPECT_GT(nlohmann::json::parse(
                earshot("info --json --voices 4 " + song).out)["performance"]["notes_over_voices"],
            0);
}

}  // namespace
}  // namespace earshot::test

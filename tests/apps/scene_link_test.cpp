// Stalls, spikes, narrow links and instances, as a scene shows them through `earshot render`.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/command.hpp"
#include "support/shots.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

class SceneLink : public CommandTest {
 protected:
  SceneLink() {
    folder.write("click.wav", click_wav());
    folder.write("hum.wav", float_wav(sine(200, 1, 48'000, 0.02)));
    folder.write("tune.wav", float_wav(sine(300, 12, 48'000, 0.02)));
  }

  /// How many milliseconds late the first click after this scene time is.
  [[nodiscard]] double lateness(double time) const {
    const auto found = clicks(heard(0, time - 0.05, time + 0.95));
    return found.empty() ? INFINITY : static_cast<double>(found.front()) / 48 - 50;
  }
  [[nodiscard]] std::vector<nlohmann::json> trace() const {
    std::vector<nlohmann::json> lines;
    std::istringstream text{read_blob(folder / "trace.jsonl")};
    for (std::string line; std::getline(text, line);) lines.push_back(nlohmann::json::parse(line));
    return lines;
  }
};

TEST_F(SceneLink, TheDelayComesBackAfterAStallAndASpikeThoughALoopAndMusicPlay) {
  const Run run = render(R"(
    local ann = join("ann", {latency = 40})
    local function click_after(seconds) wait(seconds) sound("click.wav") end
    sound("hum.wav", {loop = true})
    music.background("tune.wav")
    click_after(1)
    wait(1) ann:stall(0.3)
    click_after(0.4)
    click_after(2.9)
    wait(0.7) ann:link{latency = 340}
    click_after(1)
    wait(0.5) ann:link{latency = 40}
    click_after(10)
    wait(1))");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(lateness(1), 0);
  EXPECT_EQ(peak(heard(0, 2.0, 2.2)), 0);
  EXPECT_GT(lateness(2.4), 150);
  EXPECT_NEAR(lateness(5.3), 0, 20);
  EXPECT_NEAR(lateness(7), 320, 40);
  EXPECT_NEAR(lateness(17.5), 0, 20);
  EXPECT_LT(sharpest_bend(heard(0, 7.5, 17.4)), 0.0002);
}

TEST_F(SceneLink, ANarrowLinkOrACapLeavesOutFaintShotsAndTheTraceSaysSo) {
  for (const std::string limit : {"ann:link{bytes_per_second = 4000}", "ann:max_rate(4000)"}) {
    const Run run = render(R"(local ann = join("ann", {latency = 30}) )" + limit + R"(
      for tick = 1, 1000 do
        for shot = 1, 20 do sound("click.wav", {at = {shot * 3, math.random() * 3, 0}}) end
        wait(0.02)
      end)",
                           "--trace trace.jsonl");
    ASSERT_EQ(run.status, 0) << run.err;
    std::array<int, 20> heard_of{};
    for (const nlohmann::json& line : trace()) {
      if (line.contains("player")) {
        EXPECT_LT(line["bytes"], 1.15 * 4000 * 22) << limit;
      } else if (line["time"] >= 5) {
        const int shot = (line["sound"].get<int>() - 1) % 20;
        heard_of[shot] += static_cast<int>(line["heard"].size());
      }
    }
    EXPECT_GT(heard_of.front(), 735) << limit;
    EXPECT_LT(heard_of.back(), 20) << limit;
    EXPECT_THAT(read_blob(folder / "trace.jsonl"), HasSubstr(R"({"ann":"over the link's rate"})"));
  }
}

TEST_F(SceneLink, InstancesKeepEffectsApart) {
  const Run run = render(R"(
    local ann, bob = join("ann", {instance = 1}), join("bob", {at = {-1, 0, 0}, instance = 2})
    local door = entity{at = {-1, 0, 0}, instance = 2}
    local function click(options) sound("click.wav", options) wait(1) end
    wait(1)
    click{on = door} click{on = bob} click{at = {-1, 0, 0}}
    click{at = {-1, 0, 0}, instance = 1} click{at = {-1, 0, 0}, instance = "all"}
    door:instance(1) click{on = door}
    ann:instance(2) click{on = bob} click{on = door})");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(clicks(heard(0)), testing::ElementsAre(192'000, 240'000, 288'000, 336'000));
}

TEST_F(SceneLink, MistakesAreNamed) {
  for (const auto& [call, message] : {std::pair{"link{loss = 2}", "'loss'"},
                                      {"link{bandwidth = 2}", "bandwidth"},
                                      {"stall(31)", "from 0 to 30"},
                                      {"instance('all')", "the instance"}}) {
    const Run run = render(std::string{"join('ann'):"} + call + " wait(1)");
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace earshot::test

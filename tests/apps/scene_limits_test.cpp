// The limits of scenes in docs/limits.md.

#include <fmt/format.h>

#include "support/command.hpp"
#include "support/limits.hpp"

namespace earshot::test {
namespace {

class Runner : public CommandTest {
 public:
  std::string scene(const std::string& text) {
    const Run run = render(text + " wait(0.01)");
    return run.status == 0 ? "" : run.err;
  }
  void TestBody() override {}
};

std::string looping(std::size_t count, const std::string& body) {
  return Runner{}.scene(fmt::format("for i = 1, {} do {} end", count, body));
}

std::string mixing(std::size_t count, const std::string& option) {
  return Runner{}.scene(fmt::format(
      "local all = {{}} for i = 1, {} do all['n' .. i] = {{}} end mix{{{} = all}}", count, option));
}

std::vector<Limit> scene_limits() {
  return {
      {"SceneFile", 32 << 20, "32 MB", [](auto n) { return Runner{}.scene(Blob(n - 11, ' ')); }},
      {"ScenePlayers", 1000, "1000 players", [](auto n) { return looping(n, "join('p' .. i)"); }},
      {"SceneWalls", 1000, "1000 walls",
       [](auto n) { return looping(n, "wall{from = {i, 0, 0}, to = {i, 1, 0}}"); }},
      {"SceneEntities", 250'000, "250000 entities",
       [](auto n) { return looping(n, "entity{at = {0, 0, 0}}"); }},
      {"SceneBuses", 10, "10 buses", [](auto n) { return mixing(n, "buses"); }},
      {"SceneSnapshots", 64, "64 snapshots", [](auto n) { return mixing(n, "snapshots"); }},
      {"SceneSnapshotName", 64, "64 bytes",
       [](auto n) { return Runner{}.scene("mix{snapshots = {" + Blob(n, 'x') + " = {}}}"); }},
      {"SceneInserts", 8, "up to 8",
       [](auto n) {
         return Runner{}.scene("mix{buses = {radio = {inserts = {" +
                               repeated("{low_pass = 900},", n) + "}}}}");
       }},
  };
}

using LimitDeathTest = testing::TestWithParam<Limit>;

TEST_P(LimitDeathTest, IsAcceptedAtItsValueAndRefusedJustPastIt) { expect_enforced(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Scenes, LimitDeathTest, testing::ValuesIn(scene_limits()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace earshot::test

// The limits of the Quake II module in docs/limits.md.

#include "earshot/quake2.hpp"
#include "support/disk.hpp"
#include "support/game.hpp"
#include "support/limits.hpp"

namespace earshot::test {
namespace {

std::vector<Limit> quake2_limits() {
  return {
      {"PakFiles", 4096, "4096",
       [](auto n) {
         const TemporaryFolder folder;
         folder.write("a.pak", pak(std::vector(n, std::pair{Blob{"a"}, Blob{}})));
         return said(quake2::open_pak(folder / "a.pak"));
       }},
      {"QuakeSounds", 255, "255",
       [](auto n) {
         const Game game;
         const Mounts mounts;
         quake2::Sounds sounds{*game.server, mounts};
         return calling(n, [&](const auto& name) { return sounds.index(name); });
       }},
  };
}

using LimitDeathTest = testing::TestWithParam<Limit>;

TEST_P(LimitDeathTest, IsAcceptedAtItsValueAndRefusedJustPastIt) { expect_enforced(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Quake2, LimitDeathTest, testing::ValuesIn(quake2_limits()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace earshot::test

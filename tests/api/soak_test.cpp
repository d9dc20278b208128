// Short by default. docs/reliability.md says how to run them at length.

#include "support/soak/soak.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "support/allocations.hpp"
#include "support/settings.hpp"

namespace earshot::test {
namespace {

TEST(Soak, ClientsAgreeWithTheServerNothingHangsAndMemoryIsFlat) {
  const int minutes = setting("EARSHOT_SOAK_MINUTES", 12);
  const int rounds = std::max(minutes / 30, 4);
  Soak soak{{.seed = static_cast<std::uint64_t>(setting("EARSHOT_SOAK_SEED", 1))}};
  std::vector<std::size_t> kilobytes;
  for (int round = 0; round < rounds && !HasFailure(); ++round) {
    soak.play_for(Time{1min} * minutes / rounds);
    soak.expect_agreement();
    soak.expect_silence();
    kilobytes.push_back(heap_in_use() / 1024);
  }
  fmt::print("{}\nThe heap after each round, in KB: {}\n", soak.counts, kilobytes);
  for (const char* const what : {"joins", "loads", "band starts", "loops heard", "tracks heard",
                                 "radios heard", "scores heard"})
    EXPECT_GT(soak.counts[what], 0) << what;
  // The first quarter fills the caches.
  const auto least_in = [&](std::size_t quarter) {
    return std::ranges::min(std::span{kilobytes}.subspan(
        quarter * kilobytes.size() / 4, std::max<std::size_t>(kilobytes.size() / 4, 1)));
  };
  EXPECT_LE(least_in(3), least_in(1) + 1024);
}

TEST(Soak, NothingHangsInRealTimeWithAllThreadsRunning) {
  Soak soak{{.players = 8, .in_real_time = true}};
  soak.play_for(setting("EARSHOT_SOAK_SECONDS", 5) * 1s);
  soak.expect_silence();
}

}  // namespace
}  // namespace earshot::test

// Runs every benchmark, or those named. docs/figures.md gives the method.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

#include "bench.hpp"

namespace earshot::bench {
namespace {

bool all_met = true;

struct Benchmark {
  std::string_view name;
  void (*run)();
};
// Songs are first: they report the process's peak memory, and the mixing peers leave some behind.
constexpr auto benchmarks = std::to_array<Benchmark>({{"songs", bench_songs},
                                                      {"mixing", bench_mixing},
                                                      {"quality", bench_quality},
                                                      {"burst", bench_burst},
                                                      {"world", bench_world},
                                                      {"wire", bench_wire},
                                                      {"streams", bench_streams},
                                                      {"likeness", bench_likeness},
                                                      {"performances", bench_performances},
                                                      {"festival", bench_festival},
                                                      {"warcraft3", bench_warcraft3}});

}  // namespace

void require(bool condition, const std::string& what) {
  if (!condition) throw std::runtime_error{what};
}

const char* verdict(bool met) {
  all_met = all_met && met;
  return met ? "met" : "MISSED";
}

}  // namespace earshot::bench

int main(int argc, char** argv) try {
  using namespace earshot::bench;
  const std::vector<std::string_view> wanted(argv + 1, argv + argc);
  for (const std::string_view name : wanted) {
    require(std::ranges::count(benchmarks, name, &Benchmark::name) > 0,
            fmt::format("no benchmark is named {}", name));
  }
  for (const Benchmark& benchmark : benchmarks) {
    if (wanted.empty() || std::ranges::count(wanted, benchmark.name) > 0) benchmark.run();
  }
  return all_met ? 0 : 1;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

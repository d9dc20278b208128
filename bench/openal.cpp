// Earshot behind the OpenAL API, beside OpenAL Soft: a real match, and many voices.

#include <fmt/format.h>

#include "openal_library.hpp"
#include "proofs.hpp"
#include "race.hpp"
#include "real_games/replay.hpp"

namespace earshot::bench {
namespace {

using Libraries = std::vector<std::shared_ptr<const OpenAlLibrary>>;

void print_row(const std::string& title, const std::vector<double>& costs, double target) {
  fmt::print("{:<44}{:>9.2f}", title, costs[0]);
  bool met = true;
  for (const double cost : std::span{costs}.subspan(1)) {
    fmt::print("{:>18}", fmt::format("{:.2f} ({:.1f}x)", cost, cost / costs[0]));
    met = met && cost >= target * costs[0];
  }
  fmt::print("{}\n", target > 0 ? fmt::format("  {}x: {}", target, verdict(met)) : "");
  (void)std::fflush(stdout);
}

void replay_match(const Libraries& libraries, const test::RecordedCalls& calls,
                  bool on_headphones) {
  std::vector<double> best(libraries.size(), INFINITY);
  std::vector<test::Signal> heard(libraries.size(), test::Signal(2 * calls.frames()));
  for (int round = 0; round < 7; ++round) {
    for (std::size_t i = 0; i < libraries.size(); ++i) {
      const OpenAlLibrary& library = *libraries[i];
      const test::Loopback device{library.functions(),
                                  {.hrtf = on_headphones, .head = library.own_head().value_or(0)}};
      const double began = thread_seconds();
      calls.replay(device, heard[i], [&](ALuint source) { library.use_best_resampler(source); });
      best[i] = std::min(best[i], 1000 * (thread_seconds() - began));
    }
  }
  print_row(fmt::format("The match {}, ms", on_headphones ? "on headphones" : "in stereo"), best,
            3);
  for (std::size_t i = 1; i < libraries.size(); ++i) {
    const test::LoudnessGap gap = test::loudness_gap(heard[0], heard[i]);
    require(gap.windows > 100, "the match is silent");
    fmt::print("  its loudness against {}: {:+.2f} dB on average, {:.2f} at worst; 1.5: {}\n",
               libraries[i]->name(), gap.mean_db, gap.worst_db, verdict(gap.worst_db <= 1.5));
  }
}

}  // namespace

void bench_openal() {
  const Scratch scratch;
  const char* const recorded = std::getenv("EARSHOT_MATCH");
  if (recorded == nullptr) Process{{EARSHOT_RUN_GAME, "openarena", scratch.path}}.wait();
  const test::RecordedCalls calls{recorded != nullptr ? recorded : scratch.path / "calls"};

  Libraries libraries = OpenAlLibrary::peers();
  libraries.insert(libraries.begin(), std::make_shared<const OpenAlLibrary>());
  fmt::print("\nOpenAL with {}. OpenArena made {} calls and {} plays in {} s\n{:<35}",
             instruction_set(), calls.size(), calls.count(test::Call::Kind::play),
             calls.frames() / rate, "");
  std::vector<Entrant> entrants;
  for (const auto& library : libraries) {
    fmt::print("{:>18}", library->name());
    entrants.push_back(openal_entrant(library));
  }
  fmt::print("  target\n");
  for (const bool on_headphones : {false, true}) replay_match(libraries, calls, on_headphones);

  for (const auto& [name, speakers] : std::span{speakers_by_name}.first(2)) {
    prove(entrants[0], {.voices = 32, .height = 15, .speakers = speakers});
    for (const int voices : {32, 1024}) {
      const Workload workload =
          make_workload({.voices = voices, .height = 15, .speakers = speakers});
      print_row(fmt::format("{} voices, {}, ns a voice-frame", voices, name),
                race(lanes_of(entrants, workload), /*rounds=*/12, /*blocks=*/50),
                voices < 1024  ? 0
                : has_avx512() ? 8
                               : 4);
    }
  }
}

}  // namespace earshot::bench

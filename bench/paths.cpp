// What the mixer costs off its plainest path: other layouts, and voices that do more than move.

#include <fmt/format.h>

#include <array>

#include "bench.hpp"
#include "proofs.hpp"
#include "race.hpp"

namespace earshot::bench {
namespace {

constexpr int rounds = 6;
constexpr int few_voices = 32;  // So few have no target, because fixed costs dominate.
constexpr float height_metres = 15;

/// One row for each number of voices. A target of 0 is no target.
struct Comparison {
  std::string title{};
  Recipe recipe{};
  std::vector<int> voices{few_voices, 256, 1024};
  /// Earshot may take `most_times_plain` times as long as for plain voices on `plain_speakers`.
  double most_times_plain = 0;
  Speakers plain_speakers = Speakers::stereo;
  /// How many times as long OpenAL Soft must take. Version 1.19.1 may have a target of its own.
  double times_openal = 0, times_old_openal = times_openal;
};

/// A whole number of ticks, so that every round holds the same work.
int blocks_for(int voices) {
  return blocks_per_tick * (voices > 1024 ? 2 : std::max(1280 / voices, 5));
}

class Table {
 public:
  explicit Table(std::string_view heading) : entrants_{openal_entrants()} {
    entrants_.insert(entrants_.begin(), earshot_);
    fmt::print("\n{} with {}, in ns per voice-frame\n{:<34}{:>9}{:>17}", heading, instruction_set(),
               "", "Earshot", "plain voices");
    for (std::size_t i = 1; i < entrants_.size(); ++i) fmt::print("{:>17}", entrants_[i].name);
    fmt::print("  target\n");
  }

  /// Later rows measure this in place of the library.
  void use(Entrant earshot) { entrants_[0] = std::move(earshot); }

  void add(const Comparison& comparison) {
    Recipe recipe = comparison.recipe;
    recipe.height = height_metres;
    recipe.voices = few_voices;
    for (const Entrant& entrant : entrants_) prove(entrant, recipe);
    for (const int voices : comparison.voices) {
      recipe.voices = voices;
      const Workload workload = make_workload(recipe);
      const Workload plain = make_workload(
          {.voices = voices, .height = height_metres, .speakers = comparison.plain_speakers});
      std::vector<Lane> lanes = lanes_of(entrants_, workload);
      lanes.push_back({&earshot_, &plain});
      print_row(comparison, voices, race(lanes, rounds, blocks_for(voices)));
    }
  }

 private:
  void print_row(const Comparison& comparison, int voices, const std::vector<double>& best) const {
    const auto cell = [](double time, double ratio) {
      return fmt::format("{:.2f} ({:.2f}x)", time, ratio);
    };
    fmt::print("{:<34}{:>9.2f}{:>17}", fmt::format("{} {}", voices, comparison.title), best[0],
               cell(best.back(), best[0] / best.back()));
    std::string verdicts;
    if (const double most = comparison.most_times_plain; most > 0 && voices > few_voices)
      verdicts = fmt::format("  within {}x: {}", most, verdict(best[0] <= most * best.back()));
    for (std::size_t i = 1; i < entrants_.size(); ++i) {
      fmt::print("{:>17}", cell(best[i], best[i] / best[0]));
      const double times = entrants_[i].name.ends_with(" 1.19.1") ? comparison.times_old_openal
                                                                  : comparison.times_openal;
      if (times > 0 && voices > few_voices)
        verdicts += fmt::format("  {}x: {}", times, verdict(best[i] >= times * best[0]));
    }
    fmt::print("{}\n", verdicts);
    (void)std::fflush(stdout);
  }

  Entrant earshot_ = earshot_entrant();
  std::vector<Entrant> entrants_;
};

double target(double with_avx512, double otherwise) {
  return has_avx512() ? with_avx512 : otherwise;
}

}  // namespace

void bench_headphones() {
  Table table{"Headphones"};
  Comparison headphones{.title = "voices",
                        .recipe = {.speakers = Speakers::headphones},
                        .voices = {few_voices, 256, 1024, 4096},
                        .times_openal = target(10, 7),
                        .times_old_openal = target(7, 5)};
  table.add(headphones);
  if (is_held_to_avx2()) return;
  headphones.title = "by `earshot render`, 10 s";
  headphones.voices = {1024};
  table.use(render_entrant());
  table.add(headphones);
}

void bench_surround() {
  Table{"7.1"}.add({.title = "voices",
                    .recipe = {.speakers = Speakers::surround_7_1},
                    .most_times_plain = 1.2,
                    .times_openal = target(8, 4)});
}

void bench_paths() {
  constexpr auto paths =
      std::to_array<std::pair<const char*, Features>>({{"muffled", {.muffled = true}},
                                                       {"with Doppler", {.doppler = true}},
                                                       {"steered every tick", {.steered = true}},
                                                       {"with a reverb send", {.reverb = true}},
                                                       {"short one-shots", {.one_shots = true}}});
  Table table{"One feature at a time"};
  for (const auto& [title, features] : paths)
    table.add({.title = title, .recipe = {.features = features}, .most_times_plain = 2.5});
  table.add({.title = "muffled, on headphones",
             .recipe = {.speakers = Speakers::headphones, .features = {.muffled = true}},
             .most_times_plain = 2,
             .plain_speakers = Speakers::headphones});
}

void bench_battle() {
  constexpr Features all{
      .muffled = true, .doppler = true, .steered = true, .reverb = true, .one_shots = true};
  Table table{"A battle"};
  for (const Speakers speakers : {Speakers::stereo, Speakers::headphones}) {
    table.add({.title = speakers == Speakers::stereo ? "in stereo" : "on headphones",
               .recipe = {.pitches = {0.5F, 2.0F}, .speakers = speakers, .features = all},
               .plain_speakers = speakers,
               .times_openal = target(6, 4)});
  }
}

}  // namespace earshot::bench

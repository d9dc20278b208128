// How long a large definitions file takes to load.

#include "earshot/definitions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bench.hpp"
#include "support/memory_files.hpp"

namespace earshot::bench {
namespace {

constexpr std::string_view effect = R"([sound.{0}]
files = ["sfx/{0}_1.wav", "sfx/{0}_2.wav", "sfx/{0}_3.wav"]
pitch = [0.95, 1.05]
bus = "weapons"
range = 300
caption = "Gunfire"

)";
constexpr std::string_view line = R"([sound.{0}]
file = "speech/{0}.ogg"
bus = "dialogue"
caption = "Hold the bridge until the others get here."

)";
constexpr std::string_view engine = R"([sound.{0}]
loop = true
range = 120
[[sound.{0}.layer]]
files = ["cars/{0}_idle.wav"]
volume = {{ by = "rpm", points = [[800, 1], [3000, 0]] }}
[[sound.{0}.layer]]
files = ["cars/{0}_roar.wav"]
volume = {{ by = "rpm", points = [[800, 0], [3000, 1]] }}

)";

}  // namespace

void bench_definitions() {
  constexpr std::size_t count = 10'000;
  constexpr std::array kinds{effect, line,   effect, line,   effect,
                             line,   effect, line,   effect, engine};
  std::string text = "[bus.weapons]\nparent = \"effects\"\n\n";
  for (std::size_t index = 0; index < count; ++index) {
    // The names are out of order, as in a file that has grown over time.
    text += fmt::format(fmt::runtime(kinds[index % kinds.size()]),
                        fmt::format("level_sound_{}", index * 7919 % 10'007));
  }
  const auto files = std::make_shared<test::MemoryFiles>();
  files->add("sounds.toml", text);

  std::array<double, 9> times{};
  for (double& milliseconds : times) {
    const double start = thread_seconds();
    const auto definitions = Definitions::load(test::mounts_of(files), "sounds.toml");
    milliseconds = (thread_seconds() - start) * 1e3;
    require(definitions && definitions->sounds().size() == count, "a definition was not loaded");
  }
  const double first = times.front();
  std::ranges::sort(times);
  const double median = times[times.size() / 2];
  fmt::print(
      "\nLoading {} definitions from {:.1f} MB: {:.0f} ms at first, {:.0f} ms as the median "
      "(target 100 ms: {})\n",
      count, static_cast<double>(text.size()) / 1e6, first, median, verdict(median <= 100));
}

}  // namespace earshot::bench

// Warcraft III's real tables and maps, from the folder that EARSHOT_VECTORS names.

#include "earshot/warcraft3.hpp"

#include "process.hpp"

namespace earshot::bench {

void bench_warcraft3() {
  const char* const vectors = std::getenv("EARSHOT_VECTORS");
  if (vectors == nullptr)
    return fmt::print("\nWarcraft III: not measured, as EARSHOT_VECTORS is not set\n");
  const std::filesystem::path folder = std::filesystem::path{vectors} / "warcraft3";

  const Mounts game = warcraft3::mount_folder(folder / "data").value();
  const Mounts older = warcraft3::mount_folder(folder / "data-roc").value();
  const std::size_t heap_before = heap_bytes();
  double seconds = -thread_seconds();
  const warcraft3::Data data{game};
  const warcraft3::Data older_data{older};
  seconds += thread_seconds();
  const double megabytes = static_cast<double>(heap_bytes() - heap_before) / 1e6;
  int rows = 0;
  data.for_each_sound([&](const warcraft3::SoundRow& /*row*/) { ++rows; });
  require(rows > 2000 && older_data.unit("hfoo") != nullptr, "the tables did not load");
  fmt::print("\nWarcraft III\n  all tables, {} sounds: {:.1f} ms  50 {}; {:.1f} MB  20 {}\n", rows,
             1e3 * seconds, verdict(seconds < 0.05), megabytes, verdict(megabytes < 20));

  constexpr int lookups = 1'000'000;
  int found = 0;
  seconds = -thread_seconds();
  for (int count = 0; count < lookups; ++count)
    found += data.sound(data.unit(count % 2 == 0 ? "hfoo" : "ogru")->sound, "YesAttack") != nullptr
                 ? 1
                 : 0;
  seconds += thread_seconds();
  require(found == lookups, "a unit's sound was not found");
  fmt::print("  a unit's sound, from its id: {:.0f} ns\n", 1e9 * seconds / lookups);

  std::pair<double, std::string> slowest;
  for (const auto& map : std::filesystem::directory_iterator{folder / "maps"}) {
    Process inspecting{{EARSHOT_COMMAND, "inspect", map.path(), "--mount", folder / "data"}};
    slowest = std::max(slowest, {inspecting.wait().wall_seconds, map.path().filename()});
  }
  fmt::print("  the slowest map to inspect, {}: {:.2f} s  1 {}\n", slowest.second, slowest.first,
             verdict(slowest.first < 1));
}

}  // namespace earshot::bench

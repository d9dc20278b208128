// One libFuzzer program for all targets. FUZZ_TARGET names one; with none, it lists them.
// FUZZ_SEEDS names a folder to write the target's seeds to.

#include <fstream>

#include "targets.hpp"

namespace {

using earshot::test::FuzzTarget;

const FuzzTarget* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const name = std::getenv("FUZZ_TARGET");
  for (const auto targets : {earshot::test::network_targets(), earshot::test::file_targets(),
                             earshot::test::font_targets()}) {
    for (const FuzzTarget& target : targets) {
      if (name == nullptr) std::cout << target.name << '\n';
      if (name != nullptr && target.name == name) chosen = &target;
    }
  }
  if (chosen == nullptr) std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
  if (const char* const folder = std::getenv("FUZZ_SEEDS")) {
    for (int count = 0; const std::string& seed : chosen->seeds())
      std::ofstream{folder + ("/seed-" + std::to_string(++count)), std::ios::binary} << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen->run({data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)

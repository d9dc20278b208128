// The sound of real songs, against FluidSynth's.

#include <gmock/gmock.h>

#include "oracles/likeness.hpp"
#include "support/disk.hpp"
#include "support/paths.hpp"
#include "support/real_fonts.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

namespace fs = std::filesystem;

/// Returns whether there was anything to hear.
bool expect_alike(const fs::path& font, const fs::path& song, double seconds, double most = 1) {
  const auto likeness = compare_with_fluidsynth(font, bytes_of(read_blob(song)), Seconds{seconds});
  if (!likeness) return false;
  EXPECT_LT(likeness->distance_in_step, most) << song;
  EXPECT_LT(likeness->correlation_gap, 0.1) << song;
  return true;
}

TEST(SoundLikeFluidSynth, SongsOnEitherFont) {
  for (const fs::path& font : {fluid_r3, musescore_general}) {
    for (const char* name : {"boogi_marabi_redfarn.mid", "harp_harmony.mid", "modern_motion.mid"})
      EXPECT_TRUE(expect_alike(font, openmsx / name, 10, 0.5));
  }
}

TEST(SoundLikeFluidSynth, PadsVibratoSlidesAndVelocities) {
  for (const std::string name : {"long-pads", "mod-wheel", "portamento", "velocity-steps"})
    EXPECT_TRUE(expect_alike(fluid_r3, source_path("tests/fixtures/midi/" + name + ".mid"), 20));
}

TEST(SoundLikeFluidSynth, TheOpeningOfEveryVector) {
  const auto folder = vectors_folder();
  if (!folder) GTEST_SKIP() << "EARSHOT_VECTORS is not set";
  int heard = 0;
  for (const auto& entry : fs::directory_iterator{*folder / "midi"}) {
    const fs::path& path = entry.path();
    if (path.extension() != ".mid" || !fluidsynths_fault(path.stem().string()).empty()) continue;
    // This file is one note, above whose band FluidSynth's interpolator leaves images.
    const double most = path.stem() == "musician-channel-program-change-test" ? 1.3 : 1;
    heard += expect_alike(fluid_r3, path, 10, most) ? 1 : 0;
  }
  EXPECT_GE(heard, 30);
}

TEST(SoundLikeFluidSynth, AnOrchestraOnThreePorts) {
  const auto folder = vectors_folder();
  if (!folder) GTEST_SKIP() << "EARSHOT_VECTORS is not set";
  EXPECT_TRUE(expect_alike(fluid_r3, *folder / "midi/tonejs-concerto_for_orchestra_1.mid", 200));
}

}  // namespace
}  // namespace earshot::test

// These build Earshot again or pack it, which takes minutes. `make test-packages` runs them.

#include <sndfile.h>

#include "support/adopter.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;
using Packages = Adopter;

TEST_F(Packages, FetchContentBuildsBothLanguagesFromAGitUrl) {
  ASSERT_TRUE(shell(R"(git clone --quiet "$source" clone && git -C clone checkout --quiet -B main
      cp -r "$source/examples/two_clients" project
      cmake -S project -B out -G Ninja -DEARSHOT_GIT="file://$PWD/clone"
      cmake --build out --parallel $(nproc) --target two_clients two_clients_c)"));
  expect_two_clients("out/two_clients");
  expect_two_clients("out/two_clients_c");
}

TEST_F(Packages, AServerIsConfiguredWithoutLookingForAnyAudioLibrary) {
  ASSERT_TRUE(shell(R"(cmake -S "$source" -B out -G Ninja -DEARSHOT_CLIENT=OFF >/dev/null
                       cat out/CMakeCache.txt out/build.ninja)"));
  EXPECT_THAT(output, HasSubstr("libearshot-server.so"));
  for (const char* const name : {"sndfile", "SDL2", "hwy", "mpg123"})
    EXPECT_EQ(output.find(name), output.npos) << name;
}

TEST_F(Packages, TheDebHoldsAWorkingCommandAndNamesWhatItNeeds) {
  ASSERT_TRUE(shell(R"(cpack --config "$build/CPackConfig.cmake" -B .
      dpkg-deb --extract earshot_*.deb root
      root/usr/bin/earshot render root/usr/share/doc/earshot/examples/demo/jig.mid -o out.wav
      export PKG_CONFIG_PATH=root/usr/lib/pkgconfig
      cc "$source/examples/two_clients/two_clients.c" $(pkg-config --cflags --libs earshot)
      dpkg-deb --field earshot_*.deb Depends)"));
  EXPECT_THAT(output, testing::AllOf(HasSubstr("libmpg123"), HasSubstr("fluid-soundfont-gm"),
                                     testing::Not(HasSubstr("libfluidsynth"))));
  EXPECT_GT(rms(read_recording(folder / "out.wav").samples), 0.005);
  expect_two_clients("LD_LIBRARY_PATH=root/usr/lib ./a.out");
}

TEST_F(Packages, TheBundleRendersFromAnOddPathWithItsOwnLibraries) {
  folder.write("tone.mp3",
               encode(sine(440, 1), 48'000, 1, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III));
  ASSERT_TRUE(shell(R"("$source/tools/bundle" "$build" bundle
      mv bundle "Мои игры & sounds é" && cd "Мои игры & sounds é"
      bin/earshot render ../tone.mp3 -o ../tone.wav
      bin/earshot render "$source/examples/demo/jig.mid" -o ../jig.wav
      test -s licenses/libmpg123-0.txt -a -s licenses/fluid-soundfont-gm.txt
      grep -q Gardner licenses/kemar.txt
      ldd bin/earshot)"));
  EXPECT_NEAR(fit_tone(View{channel_of(read_recording(folder / "tone.wav").samples, 0)}.subspan(
                           4800, 24'000),
                       440)
                  .level,
              0.5, 0.02);
  EXPECT_GT(rms(read_recording(folder / "jig.wav").samples), 0.005);
  for (const char* const ours : {"libmpg123", "libvorbisfile", "libogg"})
    EXPECT_THAT(output, HasSubstr(fmt::format("sounds é/bin/../lib/{}", ours)));
  for (const char* const hosts : {"libc.so", "libstdc++", "libdrm"})
    EXPECT_THAT(output, testing::Not(HasSubstr(fmt::format("../lib/{}", hosts))));

  // The instruments are the bundle's own, and not the system's.
  EXPECT_FALSE(shell(R"(cd Мои*; echo junk >share/earshot/default.sf2
                        bin/earshot render "$source/examples/demo/jig.mid" -o ../jig.wav)"));
  EXPECT_THAT(output, HasSubstr("default.sf2"));
}

TEST_F(Packages, BundlingFailsOnAMissingDecoderOrAnUnresolvedLibrary) {
  const std::string stage = R"(rm -rf stage; cmake --install "$build" --prefix stage >/dev/null;)";
  const std::string bundle = R"( stage/bin/earshot; "$source/tools/bundle" --installed stage)";
  EXPECT_FALSE(shell(stage + "patchelf --remove-needed libmpg123.so.0" + bundle));
  EXPECT_THAT(output, HasSubstr("does not link libmpg123"));
  EXPECT_FALSE(shell(stage + "patchelf --add-needed libabsent.so.1" + bundle));
  EXPECT_THAT(output, HasSubstr("libabsent.so.1"));
}

}  // namespace
}  // namespace earshot::test

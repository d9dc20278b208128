#include <sndfile.h>

#include "sdk/sdk.hpp"
#include "support/c_functions.hpp"

namespace earshot::test {

INSTANTIATE_TEST_SUITE_P(Each, Sdk, testing::Values("linux", "windows"),
                         [](const auto& each) { return each.param; });

namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSubsetOf;

TEST_P(Sdk, EachLibraryIsSmallAndLoadsOnlyTheSystemAndMpg123) {
  for (const std::string name : {"earshot", "earshot-engine", "earshot-server"}) {
    SCOPED_TRACE(name);
    const std::string file =
        is_windows() ? "sdk/bin/" + name + ".dll" : "sdk/lib/lib" + name + ".so.1";
    // On Windows, SDL does not link without its code for windows and displays.
    const bool has_sdl_video = is_windows() && name == "earshot-engine";
    EXPECT_LT(std::filesystem::file_size(folder / file), has_sdl_video ? 7'000'000 : 6'000'000);
    std::set<std::string> allowed;
    if (is_windows()) {
      ASSERT_TRUE(
          shell("llvm-readobj-19 --coff-imports sdk/bin/libmpg123.dll " + file + " | tr A-Z a-z"));
      allowed = {"advapi32", "kernel32", "msvcrt", "shlwapi"};
      if (has_sdl_video) {
        allowed.insert(
            {"gdi32", "imm32", "ole32", "oleaut32", "shell32", "user32", "version", "winmm"});
      }
    } else {
      ASSERT_TRUE(shell("ldd " + file));
      allowed = {"libc", "libgcc_s", "libm", "libstdc++"};
    }
    if (name != "earshot-server") allowed.insert("libmpg123");
    const auto loaded =
        matches(output, is_windows() ? R"(name: (\S+)\.dll)" : R"((\S+)\.so\S* =>)");
    EXPECT_THAT(loaded, Contains(choose("libc", "msvcrt")));
    EXPECT_THAT(loaded, IsSubsetOf(allowed));
  }
}

TEST_P(Sdk, TheLibrariesExportTheHeadersFunctionsAndNoMore) {
  const auto exports = [&](const std::string& name) {
    EXPECT_TRUE(shell(is_windows() ? "llvm-readobj-19 --coff-exports sdk/bin/" + name + ".dll"
                                   : "nm --dynamic --defined-only sdk/lib/lib" + name + ".so"));
    return matches(output, is_windows() ? R"( Name: (\S+))" : R"(\w+ \w (\S+))");
  };
  EXPECT_EQ(exports("earshot"), functions_of_the_header("engine.h"));
  EXPECT_EQ(exports("earshot-engine"), functions_of_the_header());
}

using LinuxSdk = Adopter;

TEST_F(LinuxSdk, TheEngineCanLoadPulseAudioAndAlsa) {
  const Blob engine = read_blob(source_path("build/sdk/linux/lib/libearshot-engine.so.1"));
  for (const char* name : {"libpulse-simple.so.0", "libasound.so.2"})
    EXPECT_NE(engine.find(name), engine.npos) << name;
}

TEST_P(Sdk, TheCExamplePlaysWithTwoFilesBesideIt) {
  ASSERT_TRUE(compile(R"("$source/examples/two_clients/two_clients.c")"));
  ASSERT_TRUE(shell("rm -r sdk"));
  expect_two_clients(start("game/game"));
}

TEST_P(Sdk, CMakeFindsIt) {
  folder.write("project/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
      project(Game C)
      find_package(Earshot REQUIRED)
      add_executable(game two_clients.c)
      target_link_libraries(game PRIVATE Earshot::c))");
  ASSERT_TRUE(shell(fmt::format(
      R"(cp "$source/examples/two_clients/two_clients.c" project
         cmake -S project -B game -G Ninja -DCMAKE_PREFIX_PATH="$PWD/sdk" {}
         cmake --build game)",
      choose("", "-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix"))));
  expect_two_clients(start("game/game"));
}

TEST_P(Sdk, TheExamplesCMakeProjectBuildsAgainstIt) {
  ASSERT_TRUE(shell(fmt::format(
      R"(cmake -S sdk/share/doc/earshot/examples/two_clients -B game -G Ninja -DCMAKE_PREFIX_PATH="$PWD/sdk" {}
         cmake --build game)",
      choose("",
             "-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix "
             "-DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix"))));
  expect_two_clients(start("game/two_clients_c"));
}

TEST_F(LinuxSdk, TheStepsOfItsReadmeWork) {
  ASSERT_TRUE(shell(R"(cp -r "$source/build/sdk/linux" sdk; cd sdk
      sed -n '/^```sh/,/^```$/{/^```/!p}' README.md | bash -e
      test -s demo.wav
      grep -o '](share[^#)]*' README.md | cut -c 3- | xargs ls
      ls share/doc/earshot/include/earshot/{effects.hpp,c/sounds.h})"));
  expect_two_clients("sdk/two_clients");
}

/// Plays a file from a folder whose name is not in any code page, and writes a second to out.raw.
constexpr const char* player = R"(#include <earshot/earshot.h>
    #include <stdio.h>
    int main(int argc, char** argv) {
      static float samples[2 * 480];
      earshot_mounts* mounts;
      earshot_client* client;
      earshot_client_options options = earshot_client_defaults();
      FILE* out = fopen("out.raw", "wb");
      if (earshot_mounts_create(&mounts) || earshot_mounts_add_folder(mounts, "Звуки 音")) return 1;
      options.mounts = mounts;
      options.offline = true;
      options.bank = argc > 2 ? argv[2] : NULL;
      if (earshot_client_create(&options, &client)) return 2;
      if (earshot_client_play_menu_music(client, (const char* const*)&argv[1], 1)) return 3;
      for (int block = 0; block < 100; ++block) {
        earshot_client_update(client);
        earshot_client_render(client, samples, 480);
        fwrite(samples, sizeof samples, 1, out);
      }
      earshot_client_destroy(client);
      return fclose(out);
    })";

TEST_P(Sdk, PlaysEveryFormatFromAFolderInAnyScript) {
  folder.write("player.c", player);
  ASSERT_TRUE(compile("player.c"));
  const Signal tone = sine(440, 2);
  const auto expect_tone = [&](int format) {
    folder.write("Звуки 音/tone", encode(tone, 48'000, 1, format));
    ASSERT_TRUE(shell(start("game/game") + " tone"));
    EXPECT_EQ(output, "");
    const Signal left = channel_of(raw_samples(read_blob(folder / "out.raw")), 0);
    const View late = View{left}.last(12'000);
    EXPECT_GT(rms(late), 0.1) << format;
    EXPECT_NEAR(fit_tone(late, 440).level / std::sqrt(2), rms(late), 0.005) << format;
  };
  constexpr int mp3 = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
  for (const int format : {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
                           SF_FORMAT_OGG | SF_FORMAT_VORBIS, SF_FORMAT_OGG | SF_FORMAT_OPUS, mp3})
    expect_tone(format);

  if (is_windows()) return;
  ASSERT_TRUE(shell("cp $(cc -print-file-name=libmpg123.so.0) game"));
  SCOPED_TRACE("with another build of mpg123");
  expect_tone(mp3);
}

TEST_P(Sdk, PlaysASongOnItsSoundFont) {
  folder.write("player.c", player);
  folder.write("Звуки 音/jig.mid", read_blob(source_path("examples/demo/jig.mid")));
  ASSERT_TRUE(compile("player.c"));
  ASSERT_TRUE(shell(start("game/game") + R"( jig.mid "$source"/build/sdk/soundfont/*.sf3)"));
  EXPECT_EQ(output, "");
  EXPECT_GT(rms(raw_samples(read_blob(folder / "out.raw"))), 0.02);

  if (!is_windows()) return;  // Wine has no instruments of its own.
  ASSERT_TRUE(shell(start("game/game") + " jig.mid"));
  EXPECT_THAT(output, HasSubstr("the client's `bank` option"));
}

TEST_P(Sdk, CarriesTheNoticesAndTheSourceOfMpg123) {
  const Blob notices = read_blob(folder / "sdk/licenses/library.txt");
  for (const char* text : {"MIT Media Lab", "Xiph.Org", "LESSER GENERAL PUBLIC", "Apache License"})
    EXPECT_THAT(notices, HasSubstr(text));
  EXPECT_TRUE(shell("ls sdk/licenses/source/mpg123_*.orig.tar.*"));
}

}  // namespace
}  // namespace earshot::test

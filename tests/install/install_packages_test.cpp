// tools/install-packages and the Makefile, with mocks in place of apt, dpkg, sudo and CMake.

#include <gmock/gmock.h>

#include <cstdlib>

#include "support/disk.hpp"
#include "support/paths.hpp"

namespace earshot::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class InstallPackages : public testing::Test {
 protected:
  InstallPackages() {
    for (const char* name : {"present", "conflicts", "installs"}) folder.write(name, "");
    mock("dpkg-query", R"(grep -qx "$4" "$MOCKS/present" && echo installed)");
    mock("sudo", R"(exec "$@")");
    mock("apt-get", R"(case " $* " in
      *" --simulate "*) for word; do sed -n "s/^$word /Remv /p" "$MOCKS/conflicts"; done ;;
      *" install "*) echo " $* " >>"$MOCKS/installs" ;;
    esac)");
    for (const char* name : {"cmake", "ctest"}) mock(name, "true");
  }

  void mock(const std::string& name, const std::string& script) const {
    folder.write(name, "#!/bin/sh\n" + script + "\n");
    std::filesystem::permissions(folder / name, std::filesystem::perms::owner_all);
  }
  [[nodiscard]] bool run(const std::string& command) const {
    const std::string line = "export MOCKS='" + folder.path().string() + "'; cd '" +
                             source_path(".") + "' && PATH=\"$MOCKS:$PATH\" MAKEFLAGS= " + command +
                             " >\"$MOCKS/log\" 2>&1";
    return std::system(line.c_str()) == 0;
  }
  [[nodiscard]] Blob installs() const { return read_blob(folder / "installs"); }

  TemporaryFolder folder;
};

TEST_F(InstallPackages, MakeTestInstallsNoDaemonOrBrowserAndMakeTestSystemDoes) {
  ASSERT_TRUE(run("make test test-ffmpeg")) << read_blob(folder / "log");
  ASSERT_TRUE(run("$(make --dry-run lint | grep install-packages)"));
  const Blob plain = installs();
  EXPECT_THAT(plain, AllOf(HasSubstr(" libgtest-dev "), HasSubstr(" shellcheck "),
                           Not(HasSubstr(" fluidsynth "))));
  ASSERT_TRUE(run("make test-system"));
  for (const char* name : {" pulseaudio ", " nats-server ", " jackd2 ", " chromium ", " xvfb "}) {
    EXPECT_THAT(plain, Not(HasSubstr(name)));
    EXPECT_THAT(installs(), HasSubstr(name));
  }
}

TEST_F(InstallPackages, ItStopsAndSaysWhatAptWouldRemove) {
  folder.write("conflicts", "pulseaudio gnome-core [1:43]\npulseaudio pipewire-audio [0.3]\n");
  EXPECT_FALSE(run("make test-system"));
  EXPECT_THAT(read_blob(folder / "log"), HasSubstr("to remove: gnome-core pipewire-audio\n"));
  EXPECT_EQ(installs(), "");
}

TEST_F(InstallPackages, OnlyWhatIsMissingIsInstalledAndAptIsToldToRemoveNothing) {
  folder.write("present", "git\nfile\ndpkg-dev\n");
  ASSERT_TRUE(run("tools/install-packages package"));
  EXPECT_EQ(installs(), " install -y -qq --no-remove --no-install-recommends patchelf \n");
}

TEST_F(InstallPackages, ADesktopKeepsTheVersionOfJackThatItHas) {
  folder.write("present", "libjack-dev\n");
  ASSERT_TRUE(run("tools/install-packages library"));
  EXPECT_THAT(installs(), Not(HasSubstr("libjack")));
  folder.write("present", "");
  folder.write("conflicts", "libjack-jackd2-dev jackd1 [1:0.126]\n");
  ASSERT_TRUE(run("tools/install-packages library"));
  EXPECT_THAT(installs(), AllOf(HasSubstr(" libjack-dev "), Not(HasSubstr("jackd2"))));
}

}  // namespace
}  // namespace earshot::test

// What the commands leave of their output files on a full disk or under a signal.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "support/command.hpp"
#include "support/daemon.hpp"
#include "support/paths.hpp"

namespace earshot::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class OutputFiles : public CommandTest {
 protected:
  OutputFiles() { fs::create_directory(out); }

  [[nodiscard]] std::set<std::string> outputs() const {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator{out}) names.insert(entry.path().filename());
    return names;
  }

  /// Starts the command, whose process's number is then in the file `log`.pid.
  [[nodiscard]] Daemon start(const std::string& arguments, const std::string& log) const {
    return {{"sh", "-c",
             fmt::format("cd '{}' && echo $$ >{}.pid && exec env --default-signal '{}' {}",
                         folder.path().string(), log, command_path(), arguments)},
            folder / log,
            SIGKILL};
  }
  /// Sends the signals to a command of `start`, and waits for it to end.
  [[nodiscard]] bool ends_after(const std::string& log, const std::vector<int>& signals) const {
    const int id = std::stoi(read_blob(folder / (log + ".pid")));
    for (const int number : signals) kill(id, number);
    return eventually([&] {
      siginfo_t ended{};
      return waitid(P_PID, id, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == id;
    });
  }
  [[nodiscard]] bool comes_to_say(const std::string& log, const std::string& text) const {
    return eventually([&] { return read_blob(folder / log).find(text) != Blob::npos; });
  }

  /// Runs the command with less room than its output needs, and then with just enough.
  void fill_disk(const std::string& arguments, const std::string& name) const {
    ASSERT_EQ(earshot(arguments).status, 0);
    const Blob good = read_blob(out / name);
    ASSERT_GT(good.size(), 9000);
    for (const std::size_t lacking : {1, 2, 30, 200, 700, 1500, 3000, 4096, 4097, 6000, 8500, 0}) {
      const Run run = earshot(arguments, fmt::format("prlimit --fsize={}", good.size() - lacking));
      EXPECT_EQ(run.status, lacking > 0 ? 1 : 0) << name << " lacking " << lacking;
      if (lacking == 0) continue;
      EXPECT_THAT(run.err, HasSubstr("cannot write out/" + name + ": File too large"));
      EXPECT_TRUE(read_blob(out / name) == good) << name << " lacking " << lacking;
    }
    EXPECT_EQ(fs::file_size(out / name), good.size());
    EXPECT_THAT(outputs(), ElementsAre(name));
    fs::remove(out / name);
  }

  fs::path out = folder / "out";
};

TEST_F(OutputFiles, ARenderOnADiskThatFillsNearTheEndFailsAndKeepsTheOldFile) {
  folder.write("hiss.wav", float_wav(noise(48'000)));
  for (const std::string name : {"a.wav", "a.flac", "a.ogg"})
    fill_disk("render hiss.wav -o out/" + name, name);
}

TEST_F(OutputFiles, ATraceOnADiskThatFillsNearTheEndFailsAndKeepsTheOldFile) {
  folder.write("a.wav", float_wav(Signal(48)));
  folder.write("scene.lua", "join('ann') for i = 1, 1000 do sound('a.wav') end wait(0.1)");
  fill_disk("render scene.lua -o a.flac --trace out/trace", "trace");
}

TEST_F(OutputFiles, ATraceReplacesATraceButNoOtherJson) {
  folder.write("a.wav", float_wav(Signal(48)));
  const std::string scene = "join('ann') sound('a.wav') wait(0.1)";
  for (const Blob json : {"{\"version\": 1, \"instruments\": []}\n", "{\n  \"sound\": 1\n}\n", "{",
                          "{\"player\": \"ann\"}\n{\"player\": \"bob\"}\n"}) {
    folder.write("bank.json", json);
    EXPECT_THAT(render(scene, "--trace bank.json").err, HasSubstr("bank.json is not a trace"));
    EXPECT_EQ(read_blob(folder / "bank.json"), json);
  }
  EXPECT_THAT(render(scene, "--trace out.wav").err, HasSubstr("out.wav is not a trace"));
  EXPECT_EQ(heard(0).size(), 4800);
  for (const std::string& each : {scene, Blob{"join('bob') wait(0.1)"}, scene})
    EXPECT_EQ(render(each, "--trace trace").status, 0);
  EXPECT_THAT(read_blob(folder / "trace"), HasSubstr("a.wav"));
  EXPECT_EQ(render(scene, "--trace /dev/stdout").out, read_blob(folder / "trace"));
}

TEST_F(OutputFiles, ARenderThatIsEndedByASignalLeavesOnlyTheOldFile) {
  folder.write("hiss.wav", float_wav(noise(48'000)));
  folder.write("scene.lua", "sound('hiss.wav', {loop = true}) wait(3000)");
  folder.write("out/a.ogg", "old");
  for (const std::vector<int>& signals :
       {std::vector{SIGHUP}, {SIGTERM}, std::vector(1000, SIGINT), {SIGKILL}}) {
    fs::remove(folder / "log");
    const Daemon command = start("render scene.lua -o out/a.ogg --trace out/trace", "log");
    ASSERT_TRUE(comes_to_say("log", "rendering"));
    ASSERT_TRUE(ends_after("log", signals));
    EXPECT_THAT(outputs(), ElementsAre("a.ogg"));
    EXPECT_EQ(read_blob(out / "a.ogg"), "old");
  }
}

TEST_F(OutputFiles, AHangUpKeepsTheRecordingAndTheTraceOfJoin) {
  folder.write("tone.wav", float_wav(sine(500, 1)));
  folder.write("scene.lua", "join('ann') sound('tone.wav', {loop = true}) wait(60)");
  const Daemon server = start("serve scene.lua --port 0", "server");
  ASSERT_TRUE(comes_to_say("server", "\n"));
  const Blob log = read_blob(folder / "server");
  const int port = std::stoi(log.substr(log.find("127.0.0.1:") + 10));
  const Daemon join = start(
      fmt::format("join 127.0.0.1:{} --as ann --mount . -o out/a.flac --trace out/trace", port),
      "join");
  ASSERT_TRUE(comes_to_say("join", "behind"));
  std::this_thread::sleep_for(std::chrono::seconds{1});
  ASSERT_TRUE(ends_after("join", {SIGHUP, SIGHUP}));
  ASSERT_THAT(outputs(), ElementsAre("a.flac", "trace"));
  EXPECT_NEAR(peak(read_recording(out / "a.flac").samples), 0.5, 0.05);
  EXPECT_THAT(read_blob(out / "trace"), HasSubstr("heard_time"));
}

}  // namespace
}  // namespace earshot::test

// The command on a real PulseAudio server of the test's own, with no sound card.

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <future>

#include "support/command.hpp"
#include "support/daemon.hpp"
#include "support/settings.hpp"

namespace earshot::test {
namespace {

using namespace std::chrono_literals;

/// Breaks in a steady 1 kHz tone. Those within 100 ms of each other count as one.
int breaks_in(View tone) {
  int breaks = 0;
  for (std::size_t at = 48; at < tone.size(); ++at) {
    if (std::abs(tone[at] - tone[at - 48]) < 0.02F && peak(tone.subspan(at - 48, 48)) > 0.1)
      continue;
    ++breaks;
    at += 4800;
  }
  return breaks;
}

/// A tone of 1 kHz in which no sample is zero.
Signal tone_without_zeros(double seconds) { return channel_of(sine(1000, seconds, 96'000), 1); }

/// When the machine is too busy to run a client, a pipe sink inserts zeros and loses no sample. So
/// a break that remains without the zeros is Earshot's own.
Signal without_underruns(Signal recording) {
  std::erase(recording, 0.0F);
  return recording;
}

/// Keeps every core busy while it lives.
std::vector<std::jthread> load_machine() {
  std::vector<std::jthread> load(std::thread::hardware_concurrency());
  for (std::jthread& thread : load) {
    thread = std::jthread{[](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    }};
  }
  return load;
}

class Pulse : public CommandTest {
 protected:
  [[nodiscard]] std::vector<std::string> command(std::vector<std::string> words) const {
    words.insert(words.begin(), {"env", "HOME=" + home, "XDG_RUNTIME_DIR=" + home,
                                 "XDG_CONFIG_HOME=" + home, "DBUS_SESSION_BUS_ADDRESS=", server});
    return words;
  }
  [[nodiscard]] bool control(const std::string& words) const {
    return std::system(
               fmt::format("HOME='{0}' {1} pactl {2} >'{0}/pactl' 2>&1", home, server, words)
                   .c_str()) == 0;
  }
  /// The first sink is module 0, and a null sink named `second` follows it.
  [[nodiscard]] Daemon start_server(const std::string& first_sink) const {
    return {command({"pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "-L",
                     first_sink, "-L", "module-null-sink sink_name=second rate=48000", "-L",
                     "module-native-protocol-unix auth-anonymous=1 socket=" + home + "/socket"}),
            folder / "pulse.log"};
  }
  [[nodiscard]] std::future<Run> play() const {
    folder.write("leaks", "leak:libpulse\n");  // It keeps two small blocks that SDL asked for.
    return std::async(std::launch::async, [this] {
      return earshot("play scene.lua",
                     fmt::format("HOME='{}' SDL_AUDIODRIVER=pulseaudio "
                                 "LSAN_OPTIONS=suppressions=leaks:print_suppressions=0 {}",
                                 home, server));
    });
  }
  [[nodiscard]] Daemon record(const std::string& sink) const {
    return {command({"parec", "--device=" + sink + ".monitor", "--format=float32le", "--rate=48000",
                     "--channels=1", "--latency-msec=50", (folder / sink).string()}),
            folder / (sink + ".log")};
  }
  /// From just after the tone has begun.
  [[nodiscard]] Signal recorded(const std::string& sink) const {
    const Signal all = raw_samples(read_blob(folder / sink));
    const std::ptrdiff_t first = peak(all) > 0.1 ? onset(all) + 480 : std::ssize(all);
    return {all.begin() + std::min(first, std::ssize(all)), all.end()};
  }

  std::string home = folder.path().string(), server = "PULSE_SERVER=unix:" + home + "/socket";
};

TEST_F(Pulse, PlayGoesOnUnderLoadAndWhenItsSinkIsRemoved) {
  const int seconds = setting("EARSHOT_PULSE_SECONDS", 2);
  const Daemon pulse = start_server("module-null-sink sink_name=first rate=48000");
  ASSERT_TRUE(eventually([&] { return control("set-default-sink first"); }))
      << read_blob(folder / "pulse.log");
  const Daemon first = record("first");
  const Daemon second = record("second");
  // A null sink is slow to wake.
  ASSERT_TRUE(eventually([&] { return !read_blob(folder / "first").empty(); }));

  const auto load = load_machine();
  folder.write("tone.wav", float_wav(sine(1000, 1)));
  folder.write("scene.lua",
               fmt::format("sound('tone.wav', {{loop = true}}) wait({})", seconds + 6));
  auto played = play();
  ASSERT_TRUE(eventually([&] { return !recorded("first").empty(); }));
  std::this_thread::sleep_for(seconds * 1s);
  const Signal before = recorded("first");
  ASSERT_TRUE(control("unload-module 0"));

  const Run run = played.get();
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_GT(rms(recorded("second")), 0.1);
  // A null sink loses samples whenever the machine is late, so this count is a figure of the
  // machine. The next test checks for dropouts.
  fmt::print("{} dropouts in {:.1f} s\n", breaks_in(before),
             static_cast<double>(before.size()) / 48'000);
}

TEST_F(Pulse, PlayLosesAndRepeatsNoSampleUnderLoad) {
  const Daemon pulse = start_server(fmt::format(
      "module-pipe-sink sink_name=first rate=48000 format=float32le channels=2 file={}/pipe",
      home));
  ASSERT_TRUE(eventually([&] { return control("set-default-sink first"); }))
      << read_blob(folder / "pulse.log");
  const int pipe = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  ASSERT_GE(pipe, 0);
  folder.write("tone.wav", float_wav(tone_without_zeros(4)));
  folder.write("scene.lua", "precache('tone.wav') wait(0.5) sound('tone.wav') wait(4.5)");

  const auto load = load_machine();
  auto played = play();
  // The sink writes only as fast as this loop reads.
  Blob raw;
  for (std::array<char, 4096> block{}; played.wait_for(5ms) != std::future_status::ready;)
    raw.append(block.data(), std::max<ssize_t>(read(pipe, block.data(), block.size()), 0));
  close(pipe);
  const Run run = played.get();
  ASSERT_EQ(run.status, 0) << run.err;

  // A sound that starts late fades in, so both ends are left out.
  const Signal tone = without_underruns(channel_of(raw_samples(raw), 0));
  ASSERT_GT(tone.size(), 3 * 48'000);
  EXPECT_EQ(breaks_in(View{tone}.subspan(4800, tone.size() - 9600)), 0);
}

TEST(Dropouts, AnUnderrunIsExcusedButASilencedBlockIsNot) {
  Signal tone = tone_without_zeros(1);
  tone.insert(tone.begin() + 9000, 512, 0);
  EXPECT_EQ(breaks_in(without_underruns(tone)), 0);
  std::fill_n(tone.begin() + 30'000, 512, 0);
  EXPECT_EQ(breaks_in(without_underruns(tone)), 1);
}

TEST(Dropouts, AreCountedOnceEach) {
  Signal tone = sine(1000, 1);
  EXPECT_EQ(breaks_in(tone), 0);
  tone.insert(tone.begin() + 9000, 480, 0);
  tone.erase(tone.begin() + 30'000, tone.begin() + 30'256);
  EXPECT_EQ(breaks_in(tone), 2);
}

}  // namespace
}  // namespace earshot::test
